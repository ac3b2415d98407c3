// Command otelkeeper-bridge lets an OpAMP server watch and manage a cluster's collectors.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/pflag"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/otelkeeper/otelkeeper/internal/bridge"
	"github.com/otelkeeper/otelkeeper/internal/bridge/config"
	"github.com/otelkeeper/otelkeeper/internal/logging"
)

func main() {
	if err := run(); err != nil && !errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx = logging.Install(ctx, os.Stderr, logging.Options{
		MessageKey: "msg", LevelKey: "level", TimeKey: "time", TimeEncoding: "rfc3339nano",
	})

	cfg, err := config.Load(os.Args[1:], os.LookupEnv, os.Stderr)
	if err != nil {
		return err
	}
	files := clientcmd.NewDefaultClientConfigLoadingRules()
	files.ExplicitPath = cfg.KubeconfigPath
	cluster, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(files, nil).ClientConfig()
	if err != nil {
		return fmt.Errorf("find the cluster (outside one, set --kubeconfig-path): %w", err)
	}
	return bridge.Run(ctx, cfg, cluster)
}

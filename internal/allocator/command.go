package allocator

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/pflag"
	"go.opentelemetry.io/otel"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	"github.com/otelkeeper/otelkeeper/internal/allocator/config"
	"github.com/otelkeeper/otelkeeper/internal/core/version"
)

const name = "otelkeeper-allocator"

// Command runs the program until ctx ends. The providers of discovery that it knows are those that
// the caller has imported.
func Command(ctx context.Context, args []string, stdout io.Writer) error {
	flags, logFlags, logOptions := pflag.NewFlagSet(name, pflag.ContinueOnError), flag.NewFlagSet("", flag.ContinueOnError), &zap.Options{}
	flags.SetOutput(stdout)
	config.AddFlags(flags)
	logOptions.BindFlags(logFlags)
	flags.AddGoFlagSet(logFlags)
	showVersion := flags.Bool("version", false, "print the version")
	switch err := flags.Parse(args); {
	case errors.Is(err, pflag.ErrHelp):
		return nil
	case err != nil:
		return fmt.Errorf("%w (see --help)", err)
	case flags.NArg() > 0:
		return fmt.Errorf("%q is not a flag (see --help)", flags.Arg(0))
	case *showVersion:
		_, err := fmt.Fprintln(stdout, name, version.Version)
		return err
	}
	c, err := config.Load(flags, os.Getenv)
	if err != nil {
		return err
	}
	cluster, err := clusterConfig(c.KubeConfigFilePath)
	if err != nil {
		return fmt.Errorf("find the API server (outside a cluster, give --kubeconfig-path): %w", err)
	}
	a, err := New(ctx, Options{Config: c, Cluster: cluster, Log: startLog(logOptions), Patience: time.Minute, Refresh: time.Minute})
	if err != nil {
		return err
	}
	return a.Run(ctx)
}

// startLog also takes over the logs of libraries.
func startLog(options *zap.Options) *slog.Logger {
	logger := zap.New(zap.UseFlagOptions(options))
	klog.SetLogger(logger)
	log := slog.New(logr.ToSlogHandler(logger))
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Warn("Metrics were not sent", "problem", err.Error()) }))
	return log
}

func clusterConfig(path string) (cluster *rest.Config, err error) {
	if _, err := os.Stat(clientcmd.RecommendedHomeFile); path == "" && err == nil {
		path = clientcmd.RecommendedHomeFile
	}
	if path == "" {
		cluster, err = rest.InClusterConfig()
	} else {
		cluster, err = clientcmd.BuildConfigFromFlags("", path)
	}
	if err != nil {
		return nil, err
	}
	// Three lists for each namespace must not make the start slow.
	cluster.UserAgent, cluster.QPS, cluster.Burst = name+"/"+version.Version, 100, 200
	return cluster, nil
}

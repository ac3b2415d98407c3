package cli

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/otelkeeper/otelkeeper/internal/logging"
	"github.com/otelkeeper/otelkeeper/internal/operator"
	"github.com/otelkeeper/otelkeeper/internal/settings"
)

func runCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Run the operator",
		Long: `Run the operator, in a pod or outside the cluster with a kubeconfig. Outside, the webhooks
are off unless --webhook-url says where the API server can reach them.

A flag wins over its variable, and a variable over the file of --config-file. The OpenTelemetry
Operator's flags, variables and file are all accepted; the log names those that have no effect.`,
		Args: cobra.NoArgs,
	}
	load := settings.AddFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		parsed, notes, err := load(os.LookupEnv)
		if err != nil {
			return usageError{err}
		}
		parsed.Namespace = cmp.Or(a.namespaceFlag(), parsed.Namespace)
		config, err := a.restConfig()
		if err != nil {
			return err
		}
		ctx := logging.Install(cmd.Context(), cmd.ErrOrStderr(), parsed.Log)
		for _, note := range notes {
			logging.Warn(ctx, note)
		}
		if err := operator.Run(ctx, config, parsed); err != nil {
			log.FromContext(ctx).Error(err, "The operator cannot go on")
			return errLogged
		}
		return nil
	}
	return cmd
}

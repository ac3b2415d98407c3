package cli

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/otelkeeper/otelkeeper/internal/core/images"
	"github.com/otelkeeper/otelkeeper/internal/core/version"
)

func versionCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "version", Short: "Print the version", Args: cobra.NoArgs}
	format := outputFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		platform := runtime.GOOS + "/" + runtime.GOARCH
		if *format == "json" {
			return printJSON(cmd.OutOrStdout(), map[string]string{
				"version":          version.Version,
				"collectorVersion": images.CollectorVersion,
				"goVersion":        runtime.Version(),
				"platform":         platform,
			})
		}
		_, err := fmt.Fprintf(cmd.OutOrStdout(), "otelkeeper %s (default collector %s, %s, %s)\n",
			version.Version, images.CollectorVersion, runtime.Version(), platform)
		return err
	}
	return cmd
}

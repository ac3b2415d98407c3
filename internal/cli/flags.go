package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// filesFlag adds -f.
func filesFlag(cmd *cobra.Command) *[]string {
	paths := cmd.Flags().StringArrayP("filename", "f", nil, "A file, a folder, or - for standard input; may be repeated")
	// It fails only for a flag that does not exist.
	_ = cmd.MarkFlagFilename("filename", "yaml", "yml", "json")
	// Accepted because fingers know it from kubectl.
	cmd.Flags().BoolP("recursive", "R", true, "Folders are always read to any depth")
	cmd.Flags().Lookup("recursive").Hidden = true
	return paths
}

// outputFlag adds -o, which takes one of formats. The first is the default.
func outputFlag(cmd *cobra.Command, formats ...string) *string {
	value := &choice{chosen: formats[0], among: formats}
	cmd.Flags().VarP(value, "output", "o", "Output format: "+strings.Join(formats, ", "))
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	return &value.chosen
}

type choice struct {
	chosen string
	among  []string
}

func (c *choice) String() string { return c.chosen }

func (c *choice) Type() string { return "string" }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.among, value) {
		return fmt.Errorf("want one of %s", strings.Join(c.among, ", "))
	}
	c.chosen = value
	return nil
}

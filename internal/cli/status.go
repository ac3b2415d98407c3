package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/cli/explain"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// screenRows is how many resources, and how many workloads, fit on one screen together.
const screenRows = 10

func statusCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the resources and workloads that need attention",
		Long: `Show what the operator reports on collectors, Instrumentations and its other resources, and the
workloads whose pods are stale, missed or skipped: in all namespaces, or in the one that -n names.
The exit code is 1 if something needs attention.`,
		Args: cobra.NoArgs,
	}
	format := outputFlag(cmd, "text", "json")
	all := cmd.Flags().Bool("all", false, "List everything, not only what fits on one screen")
	everywhere := cmd.Flags().BoolP("all-namespaces", "A", false, "Look in all namespaces, which is the default without -n")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		c, err := a.client()
		if err != nil {
			return err
		}
		namespace := a.namespaceFlag()
		if *everywhere {
			namespace = ""
		}
		overview, err := explain.OfCluster(cmd.Context(), c, namespace)
		if err != nil {
			return err
		}
		if *format == "json" {
			if err := printJSON(cmd.OutOrStdout(), overview); err != nil {
				return err
			}
		} else {
			rows := screenRows
			if *all {
				rows = math.MaxInt
			}
			newPage(cmd.OutOrStdout()).overview(overview, rows)
		}
		if !overview.Fine() {
			return errProblems
		}
		return nil
	}
	return cmd
}

// overview lists at most maxRows resources, and as many workloads.
func (p page) overview(v *explain.Overview, maxRows int) {
	var resources, workloads [][]string
	ready := 0
	for _, r := range v.Resources {
		resources = append(resources, resourceRow(r))
		if r.Ready {
			ready++
		}
	}
	for _, w := range v.Workloads {
		workloads = append(workloads, workloadRow(w))
	}
	verdict := p.good("Nothing needs attention")
	if !v.Fine() {
		verdict = p.bad("Attention is needed")
	}
	fmt.Fprintf(p.w, "%s: %d of %s ready, %s to look at.\n", verdict, ready, counted(len(resources), "resource"),
		counted(len(workloads)+int(v.OmittedWorkloads), "workload"))
	if v.WebhookProblem != "" {
		p.list(p.bad("Pod webhook"), []string{v.WebhookProblem})
	}
	p.limited("Resources", resources, maxRows)
	p.limited("Workloads", workloads, maxRows)
	if !v.Fine() {
		fmt.Fprintln(p.w, "\nFor more on a collector or a workload: otelkeeper explain -n NAMESPACE KIND/NAME")
	}
}

func resourceRow(r explain.Resource) []string {
	var detail string
	switch {
	case !r.Ready:
		detail = r.Message
	case len(r.Warnings) > 0:
		detail = counted(len(r.Warnings), "warning") + ": " + r.Warnings[0]
	}
	return []string{refName(r.Ref), r.Reason, cmp.Or(r.Pods, "-"), detail}
}

func workloadRow(w v1beta1.AffectedWorkload) []string {
	state := w.State
	if w.Reason != "" {
		state += " (" + w.Reason + ")"
	}
	pods := "-"
	if w.Pods > 0 {
		pods = counted(int(w.Pods), "pod")
	}
	return []string{refName(kube.Ref{Kind: w.Kind, Namespace: w.Namespace, Name: w.Name}), state, pods, w.Message}
}

func (p page) limited(title string, rows [][]string, maxRows int) {
	shown := min(len(rows), maxRows)
	p.section(p.heading(title), slices.Clip(rows[:shown]))
	if shown < len(rows) {
		fmt.Fprintf(p.w, "  and %d more: --all lists them\n", len(rows)-shown)
	}
}

func refName(ref kube.Ref) string {
	return strings.TrimPrefix(ref.Kind, "OpenTelemetry") + " " + strings.TrimPrefix(ref.Namespace+"/"+ref.Name, "/")
}

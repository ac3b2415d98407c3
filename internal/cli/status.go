package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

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
		if *format != "json" {
			newPage(cmd.OutOrStdout()).overview(overview, *all)
		} else if err := printJSON(cmd.OutOrStdout(), overview); err != nil {
			return err
		}
		if !overview.Fine() {
			return errProblems
		}
		return nil
	}
	return cmd
}

func (p page) overview(v *explain.Overview, all bool) {
	var resources, workloads [][]string
	notReady := 0
	for _, r := range v.Resources {
		detail := strings.Join(r.Warnings[:min(1, len(r.Warnings))], "")
		if !r.Ready {
			notReady, detail = notReady+1, r.Message
		} else if detail != "" {
			detail = counted(len(r.Warnings), "warning") + ": " + detail
		}
		resources = append(resources, []string{refName(r.Ref), r.Reason, cmp.Or(r.Pods, "-"), detail})
	}
	for _, w := range v.Workloads {
		state := w.State
		if w.Reason != "" {
			state += " (" + w.Reason + ")"
		}
		pods := "-"
		if w.Pods > 0 {
			pods = counted(int(w.Pods), "pod")
		}
		workloads = append(workloads, []string{refName(kube.Ref{Kind: w.Kind, Namespace: w.Namespace, Name: w.Name}), state, pods, w.Message})
	}
	verdict := p.good("Nothing needs attention")
	if !v.Fine() {
		verdict = p.bad("Attention is needed")
	}
	fmt.Fprintf(p.w, "%s: %d of %s ready, %s to look at.\n", verdict, len(resources)-notReady, counted(len(resources), "resource"),
		counted(len(workloads)+int(v.OmittedWorkloads), "workload"))
	if v.WebhookProblem != "" {
		p.list(p.bad("Pod webhook"), []string{v.WebhookProblem})
	}
	p.limited("Resources", resources, all)
	p.limited("Workloads", workloads, all)
	if !v.Fine() {
		fmt.Fprintln(p.w, "\nFor more on a collector or a workload: otelkeeper explain -n NAMESPACE KIND/NAME")
	}
}

func (p page) limited(title string, rows [][]string, all bool) {
	if all || len(rows) <= screenRows {
		p.section(p.heading(title), rows)
		return
	}
	p.section(p.heading(title), slices.Clip(rows[:screenRows]))
	fmt.Fprintf(p.w, "  and %d more: --all lists them\n", len(rows)-screenRows)
}

func refName(ref kube.Ref) string {
	return strings.TrimPrefix(ref.Kind, "OpenTelemetry") + " " + strings.TrimPrefix(ref.Namespace+"/"+ref.Name, "/")
}

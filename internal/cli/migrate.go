package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/cli/convert"
	"github.com/otelkeeper/otelkeeper/internal/cli/manifest"
	"github.com/otelkeeper/otelkeeper/internal/core/finding"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

func migrateCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "migrate [-f FILE [--write] | [NAME...] [--apply]]",
		Short: "Rewrite v1alpha1 collectors as v1beta1, in files or in the cluster",
		Long: `Rewrite v1alpha1 collectors as v1beta1: the config becomes an object, and fields get their
v1beta1 names. With -f it prints the files, comments kept, or with --write changes them.
Without -f it lists the collectors in the cluster that it would change, and with --apply changes them.`,
		Example: `  otelkeeper migrate -f collector.yaml
  otelkeeper migrate -f manifests/ --write
  otelkeeper migrate --all-namespaces --apply`,
	}
	paths, format := filesFlag(cmd), outputFlag(cmd, "text", "json")
	write := cmd.Flags().BoolP("write", "w", false, "Change the files, and do not print them")
	apply := cmd.Flags().Bool("apply", false, "Change the collectors in the cluster")
	everywhere := cmd.Flags().BoolP("all-namespaces", "A", false, "Look in all namespaces")
	cmd.MarkFlagsMutuallyExclusive("filename", "apply")
	cmd.MarkFlagsMutuallyExclusive("filename", "all-namespaces")
	cmd.MarkFlagsMutuallyExclusive("filename", "output")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case *write && (len(*paths) == 0 || slices.Contains(*paths, manifest.Stdin)):
			return usageErrorf("--write needs files or folders, named with -f")
		case len(*paths) > 0:
			return migrateFiles(cmd, slices.Concat(*paths, args), *write)
		}
		m := clusterMigration{names: args, apply: *apply}
		if !*everywhere {
			m.namespace = a.namespace()
		}
		return m.run(cmd, a, *format)
	}
	return cmd
}

func migrateFiles(cmd *cobra.Command, paths []string, write bool) error {
	files, err := manifest.Read(paths, cmd.InOrStdin())
	if err != nil {
		return err
	}
	errs, total := 0, 0
	for i, file := range files {
		converted, problems := convert.File(file)
		errs += printProblems(cmd.ErrOrStderr(), slices.Concat(file.Problems, problems))
		total += converted
		switch {
		case !write:
			err = printFile(cmd.OutOrStdout(), file.Text(), i > 0)
		case converted > 0:
			if err = replaceFile(file); err == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "%s: %s converted\n", printable(file.Name), counted(converted, "collector"))
			}
		}
		if err != nil {
			return err
		}
	}
	if errs > 0 {
		return errProblems
	}
	if total == 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "No collector needs converting.")
	}
	return nil
}

func printFile(w io.Writer, text string, follows bool) error {
	if follows && !strings.HasPrefix(text, "---") {
		text = "---\n" + text
	}
	_, err := fmt.Fprintln(w, strings.TrimSuffix(text, "\n"))
	return err
}

// replaceFile writes beside the file and renames, so that a failure leaves the old content.
func replaceFile(file *manifest.File) error {
	target, err := filepath.EvalSymlinks(file.Name)
	if err != nil {
		return err
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	temporary, err := os.CreateTemp(filepath.Dir(target), ".otelkeeper-*")
	if err != nil {
		return fmt.Errorf("write %s: %w", file.Name, err)
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(file.Bytes())
	if err := errors.Join(err, temporary.Close(), os.Chmod(temporary.Name(), info.Mode())); err != nil {
		return fmt.Errorf("write %s: %w", file.Name, err)
	}
	return os.Rename(temporary.Name(), target)
}

type clusterMigration struct {
	namespace string
	names     []string
	apply     bool
}

// migrated is one entry of the JSON output of migrate.
type migrated struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Result is pending, converted or failed.
	Result string `json:"result"`
	finding.Report
}

func (m clusterMigration) run(cmd *cobra.Command, a *app, format string) error {
	c, err := a.client()
	if err != nil {
		return err
	}
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(kube.Collector.GroupVersion().WithKind(kube.KindCollector + "List"))
	if err := c.List(cmd.Context(), list, client.InNamespace(m.namespace)); err != nil {
		return fmt.Errorf("list collectors: %w", err)
	}
	for _, name := range m.names {
		if !slices.ContainsFunc(list.Items, func(o unstructured.Unstructured) bool { return o.GetName() == name }) {
			return fmt.Errorf("there is no collector %q: check the name and the namespace, or name files with -f", name)
		}
	}
	results := []migrated{}
	for _, object := range list.Items {
		if len(m.names) > 0 && !slices.Contains(m.names, object.GetName()) {
			continue
		}
		if result := m.one(cmd.Context(), c, &object); result.Result != "" {
			results = append(results, result)
		}
	}
	if format != "json" {
		m.print(cmd.OutOrStdout(), results)
	} else if err := printJSON(cmd.OutOrStdout(), results); err != nil {
		return err
	}
	if slices.ContainsFunc(results, func(r migrated) bool { return len(r.Errors) > 0 }) {
		return errProblems
	}
	return nil
}

// one replaces the whole object, because a merge patch would drop the config's nulls.
func (m clusterMigration) one(ctx context.Context, c client.Client, object *unstructured.Unstructured) migrated {
	var result migrated
	err := retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		converted, report := convert.Object(object)
		result = migrated{Namespace: object.GetNamespace(), Name: object.GetName(), Report: report}
		if converted == nil {
			return nil
		}
		if !m.apply {
			result.Result = "pending"
			return nil
		}
		result.Result = "converted"
		err := c.Update(ctx, converted, client.FieldOwner("otelkeeper-migrate"))
		if apierrors.IsConflict(err) {
			return cmp.Or(c.Get(ctx, client.ObjectKeyFromObject(object), object), err)
		}
		return err
	})
	if err != nil {
		result.Errorf("", "%v", err)
	}
	if len(result.Errors) > 0 {
		result.Result = "failed"
	}
	return result
}

func (m clusterMigration) print(w io.Writer, results []migrated) {
	for _, r := range results {
		fmt.Fprintf(w, "%s/%s: %s\n", r.Namespace, r.Name, r.Result)
		for _, line := range finding.Strings(slices.Concat(r.Errors, r.Warnings)) {
			fmt.Fprintln(w, "  "+printable(line))
		}
	}
	switch {
	case len(results) == 0:
		fmt.Fprintln(w, "No collector needs converting.")
	case m.apply:
		fmt.Fprintln(w, "Convert their manifests too, with -f: applying an old one brings the old form back.")
	default:
		fmt.Fprintln(w, "Nothing was changed: run again with --apply.")
	}
}

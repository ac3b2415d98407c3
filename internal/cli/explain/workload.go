package explain

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/otelkeeper/otelkeeper/internal/cli/preview"
	"github.com/otelkeeper/otelkeeper/internal/core/inject"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/objects/collector"
	"github.com/otelkeeper/otelkeeper/internal/core/podstate"
)

// Workload describes the injection of a workload or a pod.
type Workload struct {
	kube.Ref

	// State is of a new pod, or of the pod itself. It is empty if nothing is asked for.
	State     inject.State         `json:"state,omitempty"`
	Decisions []inject.Decision    `json:"decisions,omitempty"`
	Exports   []Export             `json:"exports,omitempty"`
	Policies  []inject.PolicyMatch `json:"policies,omitempty"`
	// Pods groups the running pods by how they compare with a new one.
	Pods []PodGroup `json:"pods,omitempty"`
	// Problems say what is wrong and what to do. Advice is for a workload that asks for nothing.
	Problems []string `json:"problems,omitempty"`
	Advice   string   `json:"advice,omitempty"`
}

// Fine reports whether nothing needs attention.
func (w *Workload) Fine() bool { return len(w.Problems) == 0 }

// OfWorkload explains what the pods of a workload get. With live, it also looks at those that run.
func OfWorkload(ctx context.Context, o *preview.Operator, workload preview.Workload, live bool) (*Workload, error) {
	injection, err := o.Inject(ctx, workload)
	if err != nil {
		return nil, err
	}
	object := workload.Object
	w := &Workload{
		Ref:   kube.Ref{Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: cmp.Or(object.GetName(), object.GetGenerateName())},
		State: injection.State, Decisions: injection.Decisions, Policies: injection.Selection.Policies, Problems: injection.Warnings(),
	}
	if actual := podstate.ActualOf(injection.Before); workload.IsPod() && (live || actual.Outcome != "" || actual.Upstream) {
		w.describeExisting(injection, actual)
		injection.After = injection.Before
	}
	if advice := workload.Misplaced(injection.Before.Annotations); advice != "" {
		w.Problems = append(w.Problems, advice)
	} else if w.State == "" && injection.Selection.Empty() {
		w.Advice = adviceToAsk(o, workload, injection.Before)
	}
	if err := w.addExports(ctx, &resolver{Operator: o, live: live}, injection.After); err != nil {
		return nil, err
	}
	if live {
		err = w.addPods(ctx, o, workload, injection)
	}
	return w, err
}

// describeExisting tells what a pod has, which may not be what it would get now.
func (w *Workload) describeExisting(injection preview.Injection, actual podstate.Actual) {
	w.State, w.Decisions, w.Problems = actual.Outcome, nil, nil
	if actual.Upstream {
		w.State = inject.StateInjected
	}
	for line := range strings.Lines(actual.Problems) {
		w.Problems = append(w.Problems, strings.TrimSpace(line))
	}
	pod := injection.Before
	containers := slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers)
	for _, choice := range injection.Selection.Choices {
		d := inject.Decision{Language: choice.Language, Policy: choice.Policy}
		if source := choice.Source; source != nil {
			d.Kind, d.Source = source.Kind, strings.Trim(source.Namespace+"/"+source.Name, "/")
		}
		for _, c := range containers {
			if holdsAgent(c, choice.Language) {
				d.Image = c.Image
			}
			if w.State != "" && w.State != inject.StateSkipped && received(c, choice) {
				d.Containers = append(d.Containers, c.Name)
			}
		}
		w.Decisions = append(w.Decisions, d)
	}
}

func holdsAgent(c corev1.Container, language inject.Language) bool {
	switch {
	case language == inject.Sidecar || c.Name == collector.ContainerName:
		return language == inject.Sidecar && c.Name == collector.ContainerName
	case language == inject.Go:
		return c.Name == "opentelemetry-auto-instrumentation"
	default:
		name, _, _ := strings.Cut(string(language), "-")
		return inject.AddedContainer(c.Name) && strings.HasSuffix(c.Name, name) && !strings.Contains(c.Name, "clone")
	}
}

// received reports whether a container of an injected pod shows the marks of a choice.
func received(c corev1.Container, choice inject.Choice) bool {
	if choice.Language == inject.Sidecar || choice.Language == inject.Go {
		return holdsAgent(c, choice.Language)
	}
	_, configured := variable(&c, "OTEL_RESOURCE_ATTRIBUTES_POD_NAME")
	return configured && !inject.AddedContainer(c.Name) && (len(choice.Containers) == 0 || slices.Contains(choice.Containers, c.Name))
}

func adviceToAsk(o *preview.Operator, workload preview.Workload, pod *corev1.Pod) string {
	switch {
	case !o.Watches(pod.Namespace):
		return unwatched(pod.Namespace)
	case pod.Namespace == metav1.NamespaceSystem:
		return "Pods in kube-system are never injected."
	}
	for _, key := range slices.Sorted(maps.Keys(pod.Annotations)) {
		if inject.IsAnnotation(key) && strings.EqualFold(pod.Annotations[key], "false") {
			return fmt.Sprintf("Annotation %s is false: set it to true, or to the name of a resource.", key)
		}
	}
	var languages []string
	for _, language := range inject.Languages() {
		languages = append(languages, string(language))
	}
	return fmt.Sprintf(`Nothing asks for injection: add instrumentation.opentelemetry.io/inject-LANGUAGE: "true" to %s or to the namespace, `+
		"or select the pods with an InjectionPolicy. LANGUAGE is one of %s.", workload.Field("metadata.annotations"), strings.Join(languages, ", "))
}

package podstate

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	psa "k8s.io/pod-security-admission/api"

	"github.com/otelkeeper/otelkeeper/internal/core/inject"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// Desired is what a pod would get if it were created now.
type Desired struct {
	// Hash is the injection hash; empty if the pod asks for nothing.
	Hash  string
	Parts []Part
	// Policies are those that select the pod.
	Policies []inject.PolicyMatch
	// Level is the Pod Security level that its namespace enforces, if that names one.
	Level psa.Level
}

// Part is one language, or the sidecar.
type Part struct {
	Name string
	// Source is zero if none was found, or if it is the operator's config file.
	Source          kube.Ref
	Image, Revision string
	// Problem has a reason if the part would be skipped.
	Problem inject.Problem
}

// DesiredOf keeps the little of a selection that matters here.
func DesiredOf(selection inject.Selection) Desired {
	want := Desired{Hash: selection.Hash(), Policies: selection.Policies, Level: selection.Level}
	for _, choice := range selection.Choices {
		part := Part{Name: string(choice.Language)}
		if source := choice.Source; source != nil {
			part.Image, part.Revision = source.Image, source.Revision
			if source.Name != "" {
				part.Source = kube.Ref{Kind: source.Kind, Namespace: source.Namespace, Name: source.Name}
			}
		}
		if choice.Problem != nil {
			part.Problem = *choice.Problem
		}
		want.Parts = append(want.Parts, part)
	}
	return want
}

// Asks reports whether the pod asks for anything.
func (w Desired) Asks() bool { return len(w.Parts) > 0 }

// Sources returns the Instrumentations and the collector that the pod asks for.
func (w Desired) Sources() []kube.Ref {
	var sources []kube.Ref
	for _, part := range w.Parts {
		if part.Source != (kube.Ref{}) && !slices.Contains(sources, part.Source) {
			sources = append(sources, part.Source)
		}
	}
	return sources
}

// Volatile reports whether the answer can change with no event on a resource that we watch.
func (w Desired) Volatile() bool {
	return slices.ContainsFunc(w.Parts, func(p Part) bool {
		return p.Problem.Reason == inject.ReasonTLSObjectMissing || p.Problem.Reason == inject.ReasonLookupFailed
	})
}

func (w Desired) Injectable() []Part {
	return slices.DeleteFunc(slices.Clone(w.Parts), func(p Part) bool { return p.Problem.Reason != "" })
}

func (w Desired) Images() []string {
	var images []string
	for _, part := range w.Injectable() {
		if part.Image != "" {
			images = append(images, part.Image)
		}
	}
	return images
}

func (w Desired) Revisions() []string {
	var revisions []string
	for _, part := range w.Injectable() {
		revisions = append(revisions, part.Name+"="+part.Revision)
	}
	return revisions
}

// RunsImage goes by name and tag, because other webhooks point images at a mirror or pin their digests.
func RunsImage(images []string, image string) bool {
	base := func(image string) string { return image[strings.LastIndex(image, "/")+1:] }
	return slices.ContainsFunc(images, func(candidate string) bool {
		unpinned, _, _ := strings.Cut(candidate, "@")
		return base(candidate) == base(image) || base(unpinned) == base(image)
	})
}

func ImagesOf(pod *corev1.Pod) []string {
	var images []string
	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		images = append(images, container.Image)
	}
	for _, volume := range pod.Spec.Volumes {
		if volume.Image != nil {
			images = append(images, volume.Image.Reference)
		}
	}
	return images
}

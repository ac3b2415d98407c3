package restart

import (
	"slices"
	"strings"

	psa "k8s.io/pod-security-admission/api"

	"github.com/otelkeeper/otelkeeper/internal/core/inject"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// Want is what a pod would get if it were created now.
type Want struct {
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

// WantOf keeps the little of a selection that matters here.
func WantOf(selection inject.Selection) Want {
	want := Want{Hash: selection.Hash(), Policies: selection.Policies, Level: selection.Level}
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
func (w Want) Asks() bool { return len(w.Parts) > 0 }

// Sources returns the Instrumentations and the collector that the pod asks for.
func (w Want) Sources() []kube.Ref {
	var sources []kube.Ref
	for _, part := range w.Parts {
		if part.Source != (kube.Ref{}) && !slices.Contains(sources, part.Source) {
			sources = append(sources, part.Source)
		}
	}
	return sources
}

// Volatile reports whether the answer can change with no event on a resource that we watch.
func (w Want) Volatile() bool {
	return slices.ContainsFunc(w.Parts, func(p Part) bool {
		return p.Problem.Reason == inject.ReasonTLSObjectMissing || p.Problem.Reason == inject.ReasonLookupFailed
	})
}

func (w Want) injectable() []Part {
	return slices.DeleteFunc(slices.Clone(w.Parts), func(p Part) bool { return p.Problem.Reason != "" })
}

func (w Want) images() []string {
	var images []string
	for _, part := range w.injectable() {
		if part.Image != "" {
			images = append(images, part.Image)
		}
	}
	return images
}

func (w Want) revisions() []string {
	var revisions []string
	for _, part := range w.injectable() {
		revisions = append(revisions, part.Name+"="+part.Revision)
	}
	return revisions
}

// runsImage goes by name and tag, because other webhooks point images at a mirror or pin their digests.
func runsImage(images []string, image string) bool {
	base := func(image string) string { return image[strings.LastIndex(image, "/")+1:] }
	return slices.ContainsFunc(images, func(candidate string) bool {
		unpinned, _, _ := strings.Cut(candidate, "@")
		return base(candidate) == base(image) || base(unpinned) == base(image)
	})
}

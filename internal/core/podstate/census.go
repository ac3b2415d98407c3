package podstate

import (
	"iter"
	"maps"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// Census counts pods, in all and by the resource that they belong under. The zero value is empty.
type Census struct {
	// All counts each pod once.
	All        Tally
	byResource map[kube.Ref]*Tally
}

// Add counts n pods of a workload. formerly names the resources that they were last seen to ask
// for, under which they stay once they name none.
func (c *Census) Add(workload kube.Ref, v *Verdict, n int32, formerly []kube.Ref) {
	for _, match := range v.Desired.Policies {
		c.tally(kube.Ref{Kind: kube.KindPolicy, Name: match.Name}).addMatch(workload, match, n)
	}
	if v.State == "" {
		return
	}
	c.All.add(kube.Ref{}, workload, v, n)
	resources := v.Resources()
	if len(resources) == 0 {
		resources = formerly
	}
	for _, resource := range resources {
		c.tally(resource).add(resource, workload, v, n)
	}
}

// AddMisplaced lists a workload with a misplaced annotation under the resources that it would get.
func (c *Census) AddMisplaced(workload kube.Ref, want Desired, advice string) {
	for _, source := range want.Sources() {
		c.tally(source).affected[affectedKey{workload, StateMisplaced}] = affected{advice: advice}
	}
}

// Of returns the tally of an Instrumentation, a collector or a policy.
func (c *Census) Of(resource kube.Ref) *Tally {
	if tally := c.byResource[resource]; tally != nil {
		return tally
	}
	return &Tally{}
}

// Tallies returns those of the resources that have any pods.
func (c *Census) Tallies() iter.Seq2[kube.Ref, *Tally] { return maps.All(c.byResource) }

func (c *Census) tally(resource kube.Ref) *Tally {
	if c.byResource == nil {
		c.byResource = map[kube.Ref]*Tally{}
	}
	if c.byResource[resource] == nil {
		c.byResource[resource] = &Tally{}
		c.byResource[resource].allocate()
	}
	return c.byResource[resource]
}

// Resources returns the sources that the pod asks for, and the policies that make it ask.
func (v *Verdict) Resources() []kube.Ref {
	resources := v.Desired.Sources()
	for _, match := range v.Desired.Policies {
		if match.Decided && !match.ReportOnly {
			resources = append(resources, kube.Ref{Kind: kube.KindPolicy, Name: match.Name})
		}
	}
	return resources
}

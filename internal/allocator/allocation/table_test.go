package allocation

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/otelkeeper/otelkeeper/internal/allocator/ring"
	"github.com/otelkeeper/otelkeeper/internal/allocator/target"
)

func opened(c *clock, strategy Strategy, collectors, targets int) *Table {
	t := c.table(strategy)
	fill(t, "job", targets)
	t.Open()
	t.SetCollectors(c.longReady(collectors))
	return t
}

func TestConsistentHashingUsesTheAddress(t *testing.T) {
	table, r := opened(newClock(), ConsistentHashing, 3, 200), ring.New([]string{"c0", "c1", "c2"})
	for id, owner := range owners(table) {
		p, _ := table.Find(id)
		if want := r.Owner(xxhash.Sum64String(p.Target.Address)); owner != want {
			t.Fatalf("%s is %s's, want %s's", p.Target.Address, owner, want)
		}
	}
}

func TestTheIdentitySpreadsTargetsThatShareAnAddress(t *testing.T) {
	for key, wantIdle := range map[HashKey]bool{ByAddress: true, ByIdentity: false} {
		c := newClock()
		table := c.table(ConsistentHashing)
		table.options.HashKey = key
		table.Open()
		table.SetCollectors(c.longReady(3))
		var probes []*target.Target
		for n := range 90 {
			probes = append(probes, &target.Target{ID: newTarget("probe", n).ID, Address: "prober:9115"})
		}
		table.Feed("probe").Set(0, "all", probes)
		if idle := slices.Min(loads(table)) < 15; idle != wantIdle {
			t.Errorf("by %s: loads %v", key, loads(table))
		}
	}
}

func TestAMovedTargetStaysUntilTheNewCollectorHasIt(t *testing.T) {
	c := newClock()
	table := opened(c, ConsistentHashing, 1, 100)
	stale, _ := table.Fetch("job", "c1")
	table.SetCollectors(c.longReady(2))
	stale.Fetched()
	fetch(table, "job", "c0")
	c.now = c.now.Add(time.Hour)
	c.finish(table)
	moved := len(peek(table, "job", "c1"))
	if s := table.Summary(); len(peek(table, "job", "c0")) != 100 || moved == 0 || s.Moving != moved || s.Collectors[0].Held != moved {
		t.Fatalf("before the fetch: %+v", s)
	}
	fetch(table, "job", "c1")
	table.FinishHandovers()
	c.now = c.now.Add(delay - time.Second)
	table.FinishHandovers()
	if got := len(peek(table, "job", "c0")); got != 100 {
		t.Fatalf("within the delay the old collector has %d targets", got)
	}
	c.finish(table)
	if got := len(peek(table, "job", "c0")); got != 100-moved || table.Summary().Moving != 0 {
		t.Fatalf("after the delay the old collector has %d targets, want %d", got, 100-moved)
	}
}

func TestACollectorThatGoesKeepsNothingAndAnUnreadyOneHandsOver(t *testing.T) {
	c := newClock()
	table := opened(c, LeastWeighted, 3, 90)
	collectors := c.longReady(2)
	collectors[1].Eligible = false
	table.SetCollectors(collectors)
	if got := []int{len(peek(table, "job", "c0")), len(peek(table, "job", "c1")), len(peek(table, "job", "c2"))}; !slices.Equal(got, []int{90, 30, 0}) {
		t.Errorf("the lists have %v targets, want 90, 30 and 0", got)
	}
}

func TestLeastWeightedPlacesByLoadThenJobThenName(t *testing.T) {
	table := opened(newClock(), LeastWeighted, 2, 0)
	var got []string
	for i, job := range []string{"a", "b", "a", "a", "b"} {
		feed := table.job(job)
		if feed == nil {
			feed = table.Feed(job).job
		}
		x := newTarget(job, i)
		feed.feed.Set(0, x.Address, []*target.Target{x})
		got = append(got, owners(table)[x.ID])
	}
	if want := []string{"c0", "c1", "c1", "c0", "c0"}; !slices.Equal(got, want) {
		t.Errorf("placed on %v, want %v", got, want)
	}
}

func TestLeastWeightedMovesTheFewestOnScaleUp(t *testing.T) {
	for _, test := range []struct{ from, to, targets, moves int }{{2, 3, 100, 33}, {3, 5, 1000, 400}, {1, 2, 1, 0}, {4, 5, 9, 1}} {
		c := newClock()
		table := opened(c, LeastWeighted, test.from, test.targets)
		before := owners(table)
		table.SetCollectors(c.longReady(test.to))
		maps.DeleteFunc(before, func(id uint64, owner string) bool {
			p, _ := table.Find(id)
			return p.Owner == owner
		})
		if len(before) != test.moves || spread(loads(table)) > 1 {
			t.Errorf("%+v: %d moves, to loads %v", test, len(before), loads(table))
		}
	}
}

func TestPerNode(t *testing.T) {
	for fallback, wantUnassigned := range map[Strategy]int{"": 2, ConsistentHashing: 1, LeastWeighted: 1} {
		c := newClock()
		table := c.table(PerNode)
		table.options.Fallback = fallback
		table.Open()
		collectors := c.longReady(2)
		table.SetCollectors(collectors)
		feed := table.Feed("job")
		feed.Set(0, "all", []*target.Target{{ID: 1, Node: "n1"}, {ID: 2, Node: "n9"}, {ID: 3}})
		if got := owners(table); got[1] != "c1" || got[2] != "" || table.Summary().Unassigned != wantUnassigned {
			t.Errorf("fallback %q: owners %v", fallback, got)
		}
		collectors[0].Node, collectors[1].Node = "n1", "n9"
		table.SetCollectors(collectors)
		if got := owners(table); got[1] != "c0" || got[2] != "c1" {
			t.Errorf("fallback %q: after the pods changed nodes, owners %v", fallback, got)
		}
		feed.Set(0, "all", nil)
		if s := table.Summary(); s.Unassigned != 0 || s.Moving != 0 {
			t.Errorf("fallback %q: with no targets, %+v", fallback, s)
		}
	}
}

func TestAJobIsServedOnlyWhenCompleteAndAnEditLeavesNoGap(t *testing.T) {
	table := opened(newClock(), LeastWeighted, 2, 0)
	first := table.Feed("new")
	first.Set(0, "a", []*target.Target{newTarget("new", 1), newTarget("new", 2)})
	if _, ok := table.Fetch("new", "c0"); ok {
		t.Error("half a job is served")
	}
	first.Complete()
	before := owners(table)
	second, fresh := table.Feed("new"), newTarget("new", 2)
	first.Set(0, "a", nil)
	if ids, ok := fetch(table, "new", "c0"); !ok || len(ids) != 1 {
		t.Errorf("during an edit: %v, %t", ids, ok)
	}
	second.Set(0, "a", []*target.Target{fresh})
	second.Complete()
	list, _ := table.Fetch("new", before[fresh.ID])
	if got := slices.Collect(list.All()); len(owners(table)) != 1 || !slices.Equal(got, []*target.Target{fresh}) {
		t.Errorf("after an edit: owners %v, were %v; served %v", owners(table), before, got)
	}
}

func TestReadersDoNotWaitForAWriter(t *testing.T) {
	table := opened(newClock(), ConsistentHashing, 1, 5)
	table.mu.Lock()
	defer table.mu.Unlock()
	if ids, _ := fetch(table, "job", "c0"); len(ids) != 5 || len(table.JobsWithTargets()) != 1 {
		t.Errorf("read %v", ids)
	}
}

func TestAnEndpointWhoseIdentityChangesStaysInItsCollectorsList(t *testing.T) {
	for _, strategy := range []Strategy{LeastWeighted, ConsistentHashing} {
		table := newClock().table(strategy)
		table.options.HashKey = ByIdentity
		table.Open()
		table.SetCollectors(newClock().longReady(3))
		feed := fill(table, "job", 30)
		for _, change := range []string{"labels", "job"} {
			before, changed := table.Placements(func(Placement) bool { return true }), []*target.Target{}
			for n := range 30 {
				changed = append(changed, newTarget(change+" changed", 29-n))
			}
			if change == "job" {
				feed = table.Feed("job")
			}
			feed.Set(0, "all", changed)
			feed.Complete()
			for _, p := range before {
				list, _ := table.Fetch("job", p.Owner)
				if !slices.ContainsFunc(slices.Collect(list.All()), func(x *target.Target) bool { return x.Address == p.Target.Address }) {
					t.Fatalf("%s: %s lost %s when its %s changed", strategy, p.Owner, p.Target.Address, change)
				}
			}
		}
	}
}

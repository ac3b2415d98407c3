package allocation

import (
	"fmt"
	"testing"
	"time"
)

// fleet is what each collector is scraping.
type fleet map[string][]uint64

func (f fleet) poll(t *Table, collector string) {
	if ids, ok := fetch(t, "job", collector); ok {
		f[collector] = ids
	}
}

// count returns how many targets are scraped, and how many scrapes that takes.
func (f fleet) count() (distinct, all int) {
	seen := map[uint64]bool{}
	for _, ids := range f {
		for _, id := range ids {
			seen[id], all = true, all+1
		}
	}
	return len(seen), all
}

func restarted(c *clock, strategy Strategy, collectors []Collector, targets int) *Table {
	t := c.table(strategy)
	t.SetCollectors(collectors)
	fill(t, "job", targets)
	t.Open()
	return t
}

func TestARestartDuringAScaleUpLeavesNoGap(t *testing.T) {
	const targets = 300
	for _, strategy := range []Strategy{ConsistentHashing, LeastWeighted} {
		for _, order := range [][]string{{"c0", "c1", "c2"}, {"c1", "c0", "c2"}, {"c2", "c1", "c0"}} {
			t.Run(fmt.Sprint(strategy, order), func(t *testing.T) {
				c, scraping := newClock(), fleet{}
				before := opened(c, strategy, 1, targets)
				before.SetCollectors(c.longReady(2))
				scraping.poll(before, "c1")
				c.finish(before)
				scraping.poll(before, "c0")

				collectors := c.longReady(3)
				collectors[2].ReadySince = c.now
				after := restarted(c, strategy, collectors, targets)
				for range 3 {
					for _, collector := range order {
						scraping.poll(after, collector)
						c.finish(after)
						if distinct, _ := scraping.count(); distinct != targets {
							t.Fatalf("after %s polled, %d of %d targets are scraped", collector, distinct, targets)
						}
					}
				}
				if _, all := scraping.count(); all != targets {
					t.Errorf("settled with %d scrapes of %d targets", all, targets)
				}
			})
		}
	}
}

func TestAQuietRestartUnderHashingOverlapsNothing(t *testing.T) {
	c := newClock()
	if moving := restarted(c, ConsistentHashing, c.longReady(3), 100).Summary().Moving; moving != 0 {
		t.Errorf("%d targets are moving", moving)
	}
}

func TestACatchAllIsBoundedInSizeAndTime(t *testing.T) {
	c := newClock()
	if moving := restarted(c, LeastWeighted, c.longReady(4), 8000).Summary().Moving; moving != 0 {
		t.Errorf("a collector is given %d targets beyond its own 2000", moving)
	}
	table := restarted(c, LeastWeighted, c.longReady(2), 10)
	if _, ok := table.Fetch("job", "c1"); ok {
		t.Error("a list is served before the catch-all has fetched")
	}
	c.now = c.now.Add(time.Minute)
	if _, ok := table.Fetch("job", "c1"); !ok {
		t.Error("a catch-all that never polls holds the others up")
	}
}

package ensemble

import (
	"math/rand/v2"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
)

// naiveResult remembers every generation. The result is known if an ensemble must know it.
func naiveResult(soup *tile.Torus, goal Goal) Result {
	board, seen, populations := naive.From(soup), map[string]int64{}, []int64{}
	for now := int64(0); ; now++ {
		board.CopyTo(soup)
		populations = append(populations, soup.Population())
		first, repeats := seen[soup.Digest()]
		switch period := now - first; {
		case repeats && goal.UntilStable:
			return Result{Known: period <= 2, Generation: first, Population: populations[first], Period: period}
		case repeats:
			return Result{Known: period <= 2 || goal.To < 1000, Generation: goal.To, Population: populations[first+(goal.To-first)%period]}
		case now == goal.To:
			return Result{Known: !goal.UntilStable, Generation: now, Population: populations[now]}
		}
		seen[soup.Digest()] = now
		board.Step(1)
	}
}

func TestKernelsRunSoupsAsNaiveDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 48 {
		width, height, r := 1+random.IntN(11), 1+random.IntN(9), rule.Life
		goal := Goal{To: []int64{0, 1, 7, 20, 1e18, 1e18 + 1}[i/2%6], UntilStable: i%2 == 0}
		if i%24 >= 12 && goal.To < 100 {
			r = rule.FromCounts(uint16(random.IntN(512)), uint16(random.IntN(512)))
		}
		if i == 6 {
			width = 67
		}
		edges := "wrap"
		if i >= 24 {
			height = []int{height, height, width}[i%3]
			edges = tiletest.RandomEdges(random, width, height)
			if goal.To == 7 {
				r = rule.FromTable(rule.TableOf(func(rule.Neighbourhood) bool { return random.IntN(2) == 0 }))
			}
		}
		soup := func(seed int64) *tile.Torus {
			torus := tiletest.Soup(width, height, 0.4, uint64(seed))
			(*cells.Grid)(torus).SetRule(r)
			return tiletest.WithEdges(torus, edges)
		}
		want := make([]Result, 600) // more than any kernel has slots
		for seed := range want {
			want[seed] = naiveResult(soup(int64(seed)), goal)
			want[seed].ID = int64(seed)
		}
		for _, name := range kernel.Names() {
			k, _ := kernel.Choose(name)
			e := New(k, (*cells.Grid)(soup(0)), goal)
			var results []Result
			for seed := range int64(len(want)) {
				for e.Add(seed, (*cells.Grid)(soup(seed))); e.IsFull(); {
					results = e.Run(results)
				}
			}
			for e.Len() > 0 {
				results = e.Run(results)
			}
			if e.Close(); len(results) != len(want) {
				t.Fatalf("%s: %d results for %d soups", name, len(results), len(want))
			}
			for _, got := range results {
				right := want[got.ID]
				got.slot, got.isPrevious, got.otherPopulation = 0, false, 0
				if right.Known = right.Known || got.Known; right.Known && got != right {
					t.Fatalf("%s, %v:%s, %+v: got %+v, want %+v", name, r, soup(0).Edges(), goal, got, right)
				}
			}
		}
	}
}

func TestEachSoupMayHaveItsOwnRule(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for i, width := range []int{8, 7, 66, 5, 6, 9} {
		height, goal, edges := 3+random.IntN(4), Goal{To: int64(14 + i)}, "wrap"
		if i >= 3 {
			edges = tiletest.RandomEdges(random, width, height)
		}
		soups, want := make([]*tile.Torus, 600), make([]*tile.Torus, 600)
		for seed := range soups {
			r := rule.FromCounts(uint16(random.IntN(512)), uint16(random.IntN(512)))
			for _, list := range [][]*tile.Torus{soups, want} {
				list[seed] = tiletest.WithEdges(tiletest.Soup(width, height, 0.4, uint64(seed)), edges)
				(*cells.Grid)(list[seed]).SetRule(r)
			}
			board := naive.From(want[seed])
			board.Step(int(goal.To))
			board.CopyTo(want[seed])
		}
		for _, name := range kernel.Names() {
			k, _ := kernel.Choose(name)
			e, got := NewMixed(k, (*cells.Grid)(soups[0]), goal), tiletest.Soup(width, height, 1, 0)
			for added := 0; added < len(soups) || e.Len() > 0; {
				for ; added < len(soups) && !e.IsFull(); added++ {
					e.Add(int64(added), (*cells.Grid)(soups[added]))
				}
				for _, result := range e.Run(nil) {
					e.CopyTo((*cells.Grid)(got), result)
					if right := want[result.ID]; !result.Known || result.Population != right.Population() || got.Digest() != right.Digest() {
						t.Fatalf("%s, %v:%s: wrong cells, or %+v", name, right.Rule(), right.Edges(), result)
					}
				}
			}
			e.Close()
		}
	}
}

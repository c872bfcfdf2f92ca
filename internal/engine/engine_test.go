package engine

import (
	"context"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/comm/commtest"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

// meetings counts a rank's collective calls, other than exchanges of halos.
type meetings struct {
	comm.Comm
	count int
}

func (m *meetings) Sum(values []uint64) {
	m.count++
	m.Comm.Sum(values)
}

func (m *meetings) Gather(message []byte) [][]byte {
	m.count++
	return m.Comm.Gather(message)
}

// startOn returns an engine for a soup, ready for a pass.
func startOn(t *testing.T, ranks comm.Comm, density float64) *Engine {
	grid, _ := cells.New(1500, 1400, ranks)
	grid.FillSoup(density, 1)
	e, err := New(grid, Options{Workers: 2})
	if err != nil {
		t.Error(err)
	}
	t.Cleanup(e.Close)
	e.Begin(context.Background())
	e.Reset()
	return e
}

func TestRanksMeetOnceAPass(t *testing.T) {
	for density, skipping := range map[float64]bool{0.5: false, 0.00001: true} {
		commtest.Run(2, func(r comm.Comm) {
			ranks := &meetings{Comm: r}
			e := startOn(t, ranks, density)
			for pass := range 6 {
				before := ranks.count
				outcome, err := e.Pass(t.Context(), Request{Most: 1000, FingerprintAfter: 8})
				if err != nil || !outcome.HasFingerprint || e.Skipping() != skipping {
					t.Errorf("density %v: got %+v and %v, skipping: %v", density, outcome, err, e.Skipping())
				}
				if pass > 0 && ranks.count-before != 1 { // the first makes a survey too
					t.Errorf("density %v: the ranks met %d times in a pass", density, ranks.count-before)
				}
			}
		})
	}
}

func TestOneWorkersFailureEndsAllRanks(t *testing.T) {
	commtest.Run(3, func(r comm.Comm) {
		e := startOn(t, r, 0.5)
		err := e.Advance(t.Context(), 10, nil)
		if err == nil && r.Rank() == 1 {
			e.pool.Each(2, func(int, int) error { panic("a fault") })
		}
		if err = e.End(e.Advance(t.Context(), 1e9, nil)); err == nil || !strings.Contains(err.Error(), "a fault") {
			t.Errorf("rank %d: got %v", r.Rank(), err)
		}
	})
}

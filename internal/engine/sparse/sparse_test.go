package sparse

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/engine/pool"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

func TestSetListsItsMembersOnceInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, capacity := range []int{1, 64, 65, 4096, 300000} {
		s, want := newSet(capacity), []int32{int32(capacity - 1)}
		for range 200 {
			want = append(want, int32(random.IntN(capacity)))
		}
		for _, member := range want {
			s.add(int(member))
		}
		slices.Sort(want)
		if got := s.drain(nil); !slices.Equal(got, slices.Compact(want)) || len(s.drain(nil)) > 0 {
			t.Errorf("capacity %d: got %v", capacity, got)
		}
	}
}

// gliderField returns a stepper for a torus with a glider every so many cells.
func gliderField(t testing.TB, width, height, spacing int) *Stepper {
	grid, _ := cells.New(width, height, comm.Solo{})
	for y := 0; y+spacing <= height; y += spacing {
		for x := 0; x+spacing <= width; x += spacing {
			for _, cell := range [][2]int{{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}} {
				grid.Set(x+cell[0], y+cell[1], true)
			}
		}
	}
	k, _ := kernel.Choose("auto")
	s := New(grid, pool.New(1), []*kernel.Board{k.NewBoard(rule.Life)}, false)
	s.SetScratch(make([]byte, s.ScratchSize()))
	if !s.Begin() {
		t.Fatal("too much is awake")
	}
	return s
}

func TestPassesKeepTheFingerprintAndWakeLittle(t *testing.T) {
	s, seen := gliderField(t, 1001, 803, 800), map[uint64]bool{}
	for pass := range 700 { // enough to cross both edges
		if !s.Pass(Period, nil, nil) || len(s.awake) > 4 {
			t.Fatalf("pass %d: one glider keeps %d blocks awake", pass, len(s.awake))
		}
		if s.Current() != s.Fingerprint() || seen[s.Current()] {
			t.Fatalf("pass %d: the fingerprint is %x, and %x when read afresh", pass, s.Current(), s.Fingerprint())
		}
		seen[s.Current()] = true
	}
}

// BenchmarkSerialShare compares a pass on one worker with its one serial part,
// the listing of the blocks that were woken.
func BenchmarkSerialShare(b *testing.B) {
	s := gliderField(b, 16384, 16384, 251)
	var whole, serial time.Duration
	for b.Loop() {
		began := time.Now()
		s.Pass(Period, nil, nil)
		whole += time.Since(began)
		for _, number := range s.awake {
			s.woken.add(int(number))
		}
		began = time.Now()
		s.awake = s.woken.drain(s.awake[:0])
		serial += time.Since(began)
	}
	b.ReportMetric(100*serial.Seconds()/whole.Seconds(), "%serial")
}

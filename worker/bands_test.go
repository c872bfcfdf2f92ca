package worker_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/comm/commtest"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

// onRanks spreads a torus over ranks, lets each do its part, and joins the bands again.
func onRanks(t fataler, torus *tile.Torus, ranks int, do func(rank int, band *tile.Torus) error) {
	t.Helper()
	bands, errs := make([]*cells.Grid, ranks), make([]error, ranks)
	commtest.Run(ranks, func(r comm.Comm) {
		rank := r.Rank()
		if bands[rank], errs[rank] = cells.New(torus.Width(), torus.Height(), r); errs[rank] == nil {
			errs[rank] = do(rank, copyInto((*tile.Torus)(bands[rank]), torus))
		}
	})
	check(t, errors.Join(errs...))
	row := make([]byte, bands[0].PackedSize())
	for _, band := range bands {
		for y, end := band.Band(); y < end; y++ {
			band.Pack(y, row)
			torus.SetRow(y, row)
		}
		if band.Generation() != bands[0].Generation() {
			t.Fatalf("ranks are at generations %d and %d", band.Generation(), bands[0].Generation())
		}
	}
	torus.SetGeneration(bands[0].Generation())
}

func TestDenseBandsMatchNaive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ranks := rapid.IntRange(2, 5).Draw(t, "ranks")
		torus := tiletest.Soup(rapid.IntRange(1, 200).Draw(t, "width"), rapid.IntRange(ranks, 300).Draw(t, "height"), 0.4, 5)
		changeRuleAndEdges(t, torus)
		check(t, torus.SetEdges(rapid.SampledFrom([]string{"wrap", "dead"}).Draw(t, "edges")))
		to, halo := rapid.Int64Range(1, 90).Draw(t, "to"), rapid.IntRange(0, 70).Draw(t, "halo")
		board, want, got := naive.From(torus), &everyNth{n: 3}, make([]everyNth, ranks)
		stepNaively(board, 0, to, want)
		onRanks(t, torus, ranks, func(rank int, band *tile.Torus) error {
			got[rank].n = want.n
			return worker.Run(context.Background(), band, to, worker.Options{Workers: rank + 1, Halo: halo, Census: &got[rank]})
		})
		expect(t, torus, board)
		expectRecords(t, &got[ranks-1], want)
	})
}

func TestSkippingBandsMatchDense(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ranks := rapid.IntRange(2, 4).Draw(t, "ranks")
		torus := tiletest.WithEdges(scatter(t, 800, 1100), rapid.SampledFrom([]string{"wrap", "dead"}).Draw(t, "edges"))
		// These ships start in one rank's band, and wake ash in its neighbour's.
		place(place(torus, 500, torus.Height()/ranks-20, glider), 530, torus.Height()/ranks+10, block)
		place(place(torus, 700, 15, "3o$o$bo"), 670, -14, blinker)
		first, to := rapid.Int64Range(1, 200).Draw(t, "first"), rapid.Int64Range(200, 400).Draw(t, "to")
		reference, want, got := clone(t, torus), &everyNth{n: 5}, make([]everyNth, ranks)
		check(t, worker.Run(context.Background(), reference, to, worker.Options{Dense: true, Census: want}))
		onRanks(t, torus, ranks, func(rank int, band *tile.Torus) error {
			got[rank].n = want.n
			pool, err := worker.New(band, worker.Options{Workers: 2, Census: &got[rank]})
			if err != nil {
				return err
			}
			defer pool.Close()
			return errors.Join(pool.Run(context.Background(), first), pool.Run(context.Background(), to))
		})
		expectSame(t, torus, reference)
		expectRecords(t, &got[0], want)
	})
}

func TestBandsSettleAndJumpAlike(t *testing.T) {
	for _, start := range []*tile.Torus{
		place(newTorus(t, 256, 256), 0, 0, rPentomino),
		place(newTorus(t, 1000, 1000), 0, 0, glider),
		tiletest.Soup(900, 701, 0.5, 6),
	} {
		settled, jumped := clone(t, start), clone(t, start)
		want, err := worker.Settle(t.Context(), settled, 1e18, worker.Options{})
		check(t, errors.Join(err, worker.Run(t.Context(), jumped, 1e18, worker.Options{})))
		for ranks := 2; ranks <= 3; ranks++ {
			torus := clone(t, start)
			onRanks(t, torus, ranks, func(_ int, band *tile.Torus) error {
				if got, err := worker.Settle(t.Context(), band, 1e18, worker.Options{Workers: 1}); err != nil || got != want {
					return fmt.Errorf("got %+v and %v, want %+v", got, err, want)
				}
				return nil
			})
			expectSame(t, torus, settled)
			onRanks(t, torus, ranks, func(_ int, band *tile.Torus) error {
				return worker.Run(t.Context(), band, 1e18, worker.Options{Workers: 1})
			})
			expectSame(t, torus, jumped)
		}
	}
}

func TestOneRankStopsAll(t *testing.T) {
	torus := tiletest.Soup(200, 200, 0.5, 7)
	board := naive.From(torus)
	onRanks(t, torus, 3, func(rank int, band *tile.Torus) error {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		census := cancelAt{10, func() {}}
		if rank == 1 {
			census.cancel = cancel
		}
		if err := worker.Run(ctx, band, 1e9, worker.Options{Halo: 4, Census: census}); !errors.Is(err, context.Canceled) {
			return fmt.Errorf("rank %d: got %v, want a cancellation", rank, err)
		}
		return nil
	})
	board.Step(12)
	expect(t, torus, board)
}

func TestOneRanksBadOptionFailsAll(t *testing.T) {
	onRanks(t, newTorus(t, 64, 64), 2, func(rank int, band *tile.Torus) error {
		if _, err := worker.New(band, worker.Options{Kernel: []string{"auto", "mmx"}[rank]}); !errors.Is(err, worker.ErrOption) {
			return fmt.Errorf("rank %d: got %v", rank, err)
		}
		return nil
	})
}

// failingAt is a census of every generation that fails at one.
type failingAt int64

func (failingAt) Next(after int64) int64 { return after + 1 }

func (f failingAt) Record(generation, _ int64) error {
	if generation == int64(f) {
		return errors.New("the disk is full")
	}
	return nil
}

func TestRanksGoOnAfterOneCensusFails(t *testing.T) {
	for failure := failingAt(1); failure < 900; failure += 63 {
		torus := place(newTorus(t, 32, 32), 0, 0, glider)
		want := clone(t, torus)
		want.SetGeneration(128 * 10)
		onRanks(t, torus, 2, func(rank int, band *tile.Torus) error {
			pool, err := worker.New(band, worker.Options{Census: failure * failingAt(rank)})
			if err != nil {
				return err
			}
			defer pool.Close()
			if pool.Run(t.Context(), want.Generation()) == nil {
				return fmt.Errorf("rank %d missed the failure at %d", rank, failure)
			}
			return pool.Run(t.Context(), want.Generation())
		})
		expectSame(t, torus, want)
	}
}

func TestRanksRefuseHashlife(t *testing.T) {
	onRanks(t, tiletest.Soup(64, 64, 0.4, 1), 2, func(_ int, band *tile.Torus) error {
		if _, err := worker.New(band, worker.Options{Hashlife: true}); !errors.Is(err, worker.ErrOption) || !strings.Contains(err.Error(), "MPI") {
			return fmt.Errorf("got %v", err)
		}
		return nil
	})
}

package worker_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

type everyTenth struct{ populations []int64 }

func (*everyTenth) Next(after int64) int64 { return after/10*10 + 10 }

func (c *everyTenth) Record(_, population int64) error {
	c.populations = append(c.populations, population)
	return nil
}

func TestAPlanePoolFollowsChangesToItsPlane(t *testing.T) {
	const side, offset = 256, -1 << 40
	highLife, _ := tile.ParseRule("B36/S23")
	for _, options := range []worker.Options{{}, {Dense: true}, {Hashlife: true, Memory: 1 << 20}} {
		torus, _ := tile.New(side, side)
		p, census := tile.NewPlane(), new(everyTenth)
		options.Census = census
		pool, err := worker.NewPlanePool(p, options)
		if err != nil {
			t.Fatal(err)
		}
		defer pool.Close()
		var populations []int64
		for stage := range 6 {
			if stage == 3 {
				torus.SetRule(highLife)
				p.SetRule(highLife)
			}
			for i := range 300 * (1 - stage%2) {
				x, y, alive := 120+i%17, 120+i/17, i*i%7 < 2
				torus.Set(x, y, alive)
				if err := p.Set(int64(x)+offset, int64(y), alive); err != nil {
					t.Fatal(err)
				}
			}
			board := naive.From(torus)
			board.Step(10)
			board.CopyTo(torus)
			populations = append(populations, torus.Population())
			if err := pool.Run(t.Context(), torus.Generation()); err != nil {
				t.Fatal(err)
			}
			var live int64
			for x, y := range p.Cells(p.Box()) {
				if live++; !torus.Alive(int(x-offset), int(y)) || !p.Alive(x, y) {
					t.Fatalf("with %+v, (%d, %d) is wrong at stage %d", options, x, y, stage)
				}
			}
			if live != torus.Population() || p.Population().Int64() != live || p.Generation() != torus.Generation() || pool.Status().Generation != p.Generation() {
				t.Fatalf("with %+v, stage %d has %d cells, want %d", options, stage, live, torus.Population())
			}
		}
		if !slices.Equal(census.populations, populations) {
			t.Errorf("with %+v the census got %v, want %v", options, census.populations, populations)
		}
	}
}

func TestAPlaneSurvivesErrors(t *testing.T) {
	p := tile.NewPlane()
	for _, cell := range [][2]int64{{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}} {
		_ = p.Set(cell[0], cell[1], true)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	closed, _ := worker.NewPlanePool(p, worker.Options{})
	closed.Close()
	for _, test := range []struct{ got, want error }{
		{closed.Run(t.Context(), 1), worker.ErrOption},
		{p.Set(0, 1<<60+1, true), tile.ErrRange},
		{worker.RunPlane(cancelled, p, 100, worker.Options{}), context.Canceled},
		{worker.RunPlane(t.Context(), p, -1, worker.Options{}), worker.ErrOption},
		{worker.RunPlane(t.Context(), p, 1, worker.Options{UntilStable: true}), worker.ErrOption},
		{worker.RunPlane(t.Context(), p, 1, worker.Options{Dense: true, Hashlife: true}), worker.ErrOption},
		{worker.RunPlane(t.Context(), nil, 1, worker.Options{}), worker.ErrOption},
		{worker.RunPlane(t.Context(), p, 9e18, worker.Options{}), tile.ErrRange},
	} {
		if !errors.Is(test.got, test.want) {
			t.Errorf("got %v, want %v", test.got, test.want)
		}
	}
	if p.Population().Int64() != 5 {
		t.Errorf("the glider has %v cells", p.Population())
	}
}

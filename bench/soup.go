package bench

import (
	"cmp"
	"context"
	"fmt"
	"runtime"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

// Every case steps this soup.
//
// Under weak scaling each worker count has another torus, whose digests could
// not be compared. So that torus holds a copy of one soup for each worker, and
// must end as copies of what the soup becomes alone. That holds only on a plain
// torus, so with other edges each worker count has one large soup of its own.
const (
	soupDensity = 0.5
	soupSeed    = 1
)

// An outcome identifies the final cells. Golly gives no digest.
type outcome struct {
	population int64
	digest     string
}

func outcomeOf(t *tile.Torus) outcome { return outcome{t.Population(), t.Digest()} }

func (o outcome) matches(want outcome) bool {
	return o.population == want.population && (o.digest == "" || o.digest == want.digest)
}

func (o outcome) String() string {
	return fmt.Sprintf("population %d and digest %q", o.population, o.digest)
}

// An expectation is all that the final cells may depend on.
type expectation struct {
	size        Size
	copies      int
	generations int64
}

// expect returns the cells that a case must end with, from a run of its own
// with the pool's defaults.
func (s *session) expect(ctx context.Context, c *timedCase) (outcome, error) {
	key := expectation{c.size, c.copies, c.generations}
	if known, ok := s.expected[key]; ok {
		return known, nil
	}
	runtime.GC()
	torus, err := s.NewTorus(c.size.Width, c.height())
	if err != nil {
		return outcome{}, err
	}
	err = s.fillWith(torus, c, func(soup *tile.Torus) error {
		return worker.Run(ctx, soup, c.generations, worker.Options{Dense: true})
	})
	if err != nil {
		return outcome{}, err
	}
	s.expected[key] = outcomeOf(torus)
	return s.expected[key], nil
}

// fill puts a case's torus in its starting state.
func (s *session) fill(torus *tile.Torus, c *timedCase) error {
	torus.SetGeneration(0)
	return s.fillWith(torus, c, func(*tile.Torus) error { return nil })
}

// fillWith covers a torus with copies of what step makes of the case's soup.
func (s *session) fillWith(torus *tile.Torus, c *timedCase, step func(soup *tile.Torus) error) error {
	grid := (*cells.Grid)(torus)
	if c.copies == 1 || s.topology != edge.Plain {
		grid.FillSoup(soupDensity, soupSeed)
		return step(torus)
	}
	soup, err := s.soup(c.size)
	if err == nil {
		err = step(soup)
	}
	if err := comm.FirstError(s.ranks, err, context.Canceled, context.DeadlineExceeded, tile.ErrSize); err != nil {
		return err
	}
	bandTop, _ := grid.Band()
	grid.InParallel(func(top, end int) {
		row := make([]byte, grid.PackedSize())
		for y := bandTop + top; y < bandTop+end; y++ {
			soup.Row(y, row)
			torus.SetRow(y, row)
		}
	})
	return nil
}

// soup returns the soup on a torus that this process holds whole.
func (s *session) soup(size Size) (*tile.Torus, error) {
	torus, err := tile.New(size.Width, size.Height)
	if err != nil {
		return nil, err
	}
	torus.SetRule(s.rule)
	return torus, cmp.Or((*cells.Grid)(torus).SetTopology(s.topology), torus.FillSoup(soupDensity, soupSeed))
}

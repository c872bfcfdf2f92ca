package bench

import (
	"context"
	"encoding/binary"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/engine/cycle"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
)

// A timing is what one repeat of a case gave.
type timing struct {
	stepping, waiting time.Duration
	workers, halo     int
	tile              Size
	kernel            string
	outcome
}

// measure times every case, round by round.
func (s *session) measure(ctx context.Context) error {
	done, total := 0, s.Repeats*len(s.cases)
	tell := func() {
		if s.Progress != nil {
			s.Progress(done, total)
		}
	}
	tell()
	if err := s.chooseGenerations(ctx); err != nil {
		return err
	}
	for range s.Repeats {
		for _, c := range s.cases {
			want, err := s.expect(ctx, c)
			if err != nil {
				return err
			}
			got, err := s.time(ctx, c, c.generations)
			if err != nil {
				return err
			}
			if !got.matches(want) {
				return fmt.Errorf("%w: at generation %d, %v has %v, where another run has %v", ErrMismatch, c.generations, c, got.outcome, want)
			}
			c.repeats = append(c.repeats, got)
			done++
			tell()
		}
	}
	return nil
}

func (c *timedCase) String() string {
	if c.baseline != "" {
		return fmt.Sprintf("%s on %dx%d", c.baseline, c.size.Width, c.height())
	}
	return fmt.Sprintf("%dx%d with workers %d, kernel %q, halo %s and tile %s", c.size.Width, c.height(), c.engine.Workers, c.engine.Kernel, c.haloAsked(), c.tileAsked())
}

// time steps a case's soup once.
func (s *session) time(ctx context.Context, c *timedCase, generations int64) (timing, error) {
	// The last torus is freed now, so that two are never held and the
	// collector does not run while the clock does.
	runtime.GC()
	switch c.baseline {
	case Naive:
		return s.timeNaive(ctx, c, generations)
	case Golly:
		return s.timeGolly(ctx, c, generations)
	}
	return s.timePool(ctx, c, generations)
}

func (s *session) timePool(ctx context.Context, c *timedCase, generations int64) (timing, error) {
	torus, err := s.NewTorus(c.size.Width, c.height())
	if err != nil {
		return timing{}, err
	}
	// This is all that a worker.Pool holds, but it can be told its tile.
	pool, err := cycle.New((*cells.Grid)(torus), cycle.Options{Engine: c.engine})
	if err != nil {
		return timing{}, err
	}
	defer pool.Close()

	// The warm-up has the workers touch every page and buffer, and wakes the cores.
	if err := pool.Run(ctx, generations/16+1); err != nil {
		return timing{}, err
	}
	if err := s.fill(torus, c); err != nil {
		return timing{}, err
	}
	comm.Any(s.ranks, false) // no rank's clock starts while another still fills

	before := pool.Status()
	if err := pool.Run(ctx, generations); err != nil {
		return timing{}, err
	}
	after := pool.Status()

	got := timing{
		stepping: s.slowest(after.Stepping - before.Stepping),
		workers:  int(slices.Min(s.fromAllRanks(int64(after.Workers)))),
		halo:     after.Halo,
		tile:     Size{s.greatest(pool.Tile().X), s.greatest(pool.Tile().Y)},
		kernel:   after.Kernel,
		outcome:  outcomeOf(torus),
	}
	for _, waiting := range s.fromAllRanks(int64(after.Waiting - before.Waiting)) {
		got.waiting += time.Duration(waiting) / time.Duration(s.ranks.Size())
	}
	return got, nil
}

func (s *session) timeNaive(ctx context.Context, c *timedCase, generations int64) (timing, error) {
	torus, err := s.soup(c.size)
	if err != nil {
		return timing{}, err
	}
	board := naive.From(torus)
	began := time.Now()
	for range generations {
		if err := ctx.Err(); err != nil {
			return timing{}, err
		}
		board.Step(1)
	}
	stepping := time.Since(began)
	board.CopyTo(torus)
	return timing{stepping: stepping, workers: 1, outcome: outcomeOf(torus)}, nil
}

// chooseGenerations sizes the repeats so that the session lasts about Duration.
func (s *session) chooseGenerations(ctx context.Context) error {
	for _, batch := range s.batches {
		generations := s.Generations
		if generations == 0 {
			var err error
			if generations, err = s.calibrate(ctx, batch); err != nil {
				return err
			}
		}
		for _, c := range batch {
			c.generations = generations
		}
	}
	return nil
}

// calibrate returns the generations for which a batch takes its share of Duration.
func (s *session) calibrate(ctx context.Context, batch []*timedCase) (int64, error) {
	// Calibrating, warming up and computing the expected cells take about a round.
	perCase := s.Duration / time.Duration(len(s.cases)*(s.Repeats+1))
	// A whole number of the deepest passes is fair to every halo.
	unit := int64(1)
	if batch[0].usesPool() {
		unit = cells.MaxHalo
	}
	var spare, perGeneration float64
	for _, c := range batch {
		for generations := unit; ; generations *= 4 {
			began := time.Now()
			got, err := s.time(ctx, c, generations)
			if err != nil {
				return 0, err
			}
			if got.stepping >= perCase/32 {
				overhead := s.slowest(time.Since(began)) - got.stepping
				spare += max(perCase-overhead, perCase/2).Seconds()
				perGeneration += max(got.stepping, 1).Seconds() / float64(generations)
				break
			}
		}
	}
	return max(int64(spare/perGeneration)/unit, 1) * unit, nil
}

func (s *session) slowest(d time.Duration) time.Duration {
	return time.Duration(slices.Max(s.fromAllRanks(int64(d))))
}

func (s *session) greatest(n int) int { return int(slices.Max(s.fromAllRanks(int64(n)))) }

// fromAllRanks returns the value that each rank passed. It is collective.
func (s *session) fromAllRanks(value int64) (all []int64) {
	for _, message := range s.ranks.Gather(binary.LittleEndian.AppendUint64(nil, uint64(value))) {
		all = append(all, int64(binary.LittleEndian.Uint64(message)))
	}
	return all
}

package bench

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

const (
	defaultSide     = 16384
	defaultWeakSide = 8192
	defaultRepeats  = 5
	defaultDuration = 20 * time.Second
	slowSide        = 2048 // the greatest side for a baseline that is not the engine
)

// A session is one call of Run. Under MPI every rank has an equal one, and
// decides alike, because whatever a rank measures is agreed on before it is used.
type session struct {
	Options
	ranks    comm.Comm
	rule     tile.Rule
	topology edge.Topology
	cpus     int
	cases    []*timedCase
	batches  [][]*timedCase // cases that must run for the same number of generations
	series   int
	expected map[expectation]outcome
}

// A timedCase is one row of the report in the making.
type timedCase struct {
	baseline    Baseline
	size        Size // of the soup, which the torus holds copies times, one below the other
	copies      int
	engine      worker.Options
	series      int
	reference   *timedCase // what the speedup is relative to
	generations int64
	repeats     []timing
}

func newSession(options Options) (*session, error) {
	s := &session{Options: options, expected: map[expectation]outcome{}}
	if err := s.fillDefaults(); err != nil {
		return nil, err
	}
	if err := s.checkOptions(); err != nil {
		return nil, err
	}
	for _, size := range s.Sizes {
		s.addCases(size)
	}
	for _, c := range s.cases {
		if err := s.checkCase(c); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *session) fillDefaults() error {
	if s.NewTorus == nil {
		s.NewTorus = tile.New
	}
	side := defaultSide
	if s.Weak {
		side = defaultWeakSide
	}
	s.Sizes = orDefault(s.Sizes, Size{side, side})
	sample, err := s.NewTorus(s.Sizes[0].Width, s.Sizes[0].Height)
	if err != nil {
		return err
	}
	grid := (*cells.Grid)(sample)
	s.ranks, s.rule, s.topology = grid.Comm(), sample.Rule(), grid.Topology()
	s.cpus = int(slices.Min(s.fromAllRanks(int64(min(runtime.GOMAXPROCS(0), runtime.NumCPU())))))
	s.Workers = orDefault(s.Workers, doublingUpTo(s.cpus)...)
	s.Kernels = orDefault(s.Kernels, "")
	s.Halos = orDefault(s.Halos, 0)
	s.Baselines = orDefault(s.Baselines)
	s.Repeats = cmp.Or(s.Repeats, defaultRepeats)
	s.Duration = cmp.Or(s.Duration, defaultDuration)
	return nil
}

// orDefault returns the distinct values of a list, or else the defaults.
func orDefault[T comparable](list []T, defaults ...T) []T {
	if len(list) == 0 {
		return defaults
	}
	var distinct []T
	for _, value := range list {
		if !slices.Contains(distinct, value) {
			distinct = append(distinct, value)
		}
	}
	return distinct
}

func doublingUpTo(last int) (counts []int) {
	for n := 1; n < last; n *= 2 {
		counts = append(counts, n)
	}
	return append(counts, last)
}

func (s *session) checkOptions() error {
	switch {
	case slices.Min(s.Workers) < 1:
		return fmt.Errorf("%w: a worker count must be at least 1", worker.ErrOption)
	case s.Repeats < 0 || s.Duration < 0 || s.Generations < 0:
		return fmt.Errorf("%w: repeats, duration and generations cannot be negative", worker.ErrOption)
	case len(s.Baselines) > 0 && s.ranks.Size() > 1:
		return fmt.Errorf("%w: baselines run on one core; measure them without MPI", worker.ErrOption)
	}
	for _, size := range s.Sizes {
		if err := comm.FirstError(s.ranks, cells.CheckSize(size.Width, size.Height, s.ranks.Size()), tile.ErrSize); err != nil {
			return err
		}
		if s.Weak && slices.Max(s.Workers) > math.MaxInt32/size.Height/s.ranks.Size() {
			return fmt.Errorf("%w: %d rows for each of %d workers are too many", tile.ErrSize, size.Height, slices.Max(s.Workers))
		}
	}
	return nil
}

// addCases plans all that is to be timed at one size.
func (s *session) addCases(size Size) {
	var batch []*timedCase
	for _, kernel := range s.Kernels {
		for _, halo := range s.Halos {
			s.series++
			first := len(batch)
			for _, workers := range orDefault(append([]int{1}, s.Workers...)) {
				c := &timedCase{size: size, copies: 1, series: s.series}
				c.engine = worker.Options{Dense: true, Workers: workers, Kernel: kernel, Halo: halo}
				if s.Weak {
					c.copies = workers * s.ranks.Size()
				}
				batch = append(batch, c)
				c.reference = batch[first]
			}
		}
	}
	s.cases, s.batches = append(s.cases, batch...), append(s.batches, batch)
	for _, baseline := range s.Baselines {
		s.series++
		c := &timedCase{baseline: baseline, size: size, copies: 1, series: s.series, reference: batch[0]}
		c.engine = worker.Options{Dense: true, Workers: 1, Kernel: string(Portable)}
		if !c.usesPool() {
			c.size = Size{min(size.Width, slowSide), min(size.Height, slowSide)}
		}
		s.cases, s.batches = append(s.cases, c), append(s.batches, []*timedCase{c})
	}
}

func (c *timedCase) usesPool() bool { return c.baseline == "" || c.baseline == Portable }

func (c *timedCase) height() int { return c.size.Height * c.copies }

// checkCase finds what would otherwise end the session halfway through.
func (s *session) checkCase(c *timedCase) error {
	if err := s.topology.Check(c.size.Width, c.height(), s.ranks.Size()); err != nil {
		return fmt.Errorf("%w: %w", worker.ErrOption, err)
	}
	switch c.baseline {
	case "", Portable:
	case Naive:
		return nil
	case Golly:
		return checkGolly(s.rule)
	default:
		return fmt.Errorf("%w: unknown baseline %.40q; use %s, %s or %s", worker.ErrOption, c.baseline, Naive, Portable, Golly)
	}
	if c.copies > 1 {
		// The soup is held beside the torus that it is copied to.
		need := cells.Footprint(c.size.Width, c.height()/s.ranks.Size()) + cells.Footprint(c.size.Width, c.size.Height)
		if comm.Any(s.ranks, need > memory.Limit()) {
			return fmt.Errorf("%w %dx%d for each of %d workers: it does not fit in memory; choose a smaller size",
				tile.ErrSize, c.size.Width, c.size.Height, c.engine.Workers)
		}
	}
	// The pool's options are good or bad whatever the size, so the least will do.
	grid, err := cells.New(1, s.ranks.Size(), s.ranks)
	if err != nil {
		return err
	}
	pool, err := worker.New((*tile.Torus)(grid), c.engine)
	if err == nil {
		pool.Close()
	}
	return err
}

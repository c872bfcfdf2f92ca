package bench

import (
	"cmp"
	"image"
	"runtime"
	"slices"
	"time"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/engine"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/tile"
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
	engine      engine.Options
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
	s.Tiles = orDefault(s.Tiles, Size{})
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

// addCases plans all that is to be timed at one size.
func (s *session) addCases(size Size) {
	var batch []*timedCase
	for _, kernel := range s.Kernels {
		for _, halo := range s.Halos {
			for _, shape := range s.Tiles {
				options := engine.Options{Dense: true, Kernel: kernel, Halo: halo, Tile: image.Pt(shape.Width, shape.Height)}
				batch = append(batch, s.newSeries(size, options)...)
			}
		}
	}
	s.cases, s.batches = append(s.cases, batch...), append(s.batches, batch)
	for _, baseline := range s.Baselines {
		s.series++
		c := &timedCase{baseline: baseline, size: size, copies: 1, series: s.series, reference: batch[0]}
		c.engine = engine.Options{Dense: true, Workers: 1, Kernel: string(Portable)}
		if !c.usesPool() {
			c.size = Size{min(size.Width, slowSide), min(size.Height, slowSide)}
		}
		s.cases, s.batches = append(s.cases, c), append(s.batches, []*timedCase{c})
	}
}

// newSeries returns a case for each worker count, that of one worker first.
func (s *session) newSeries(size Size, options engine.Options) (cases []*timedCase) {
	s.series++
	for _, options.Workers = range orDefault(append([]int{1}, s.Workers...)) {
		c := &timedCase{size: size, copies: 1, series: s.series, engine: options}
		if s.Weak {
			c.copies = options.Workers * s.ranks.Size()
		}
		cases = append(cases, c)
		c.reference = cases[0]
	}
	return cases
}

func (c *timedCase) usesPool() bool { return c.baseline == "" || c.baseline == Portable }

func (c *timedCase) height() int { return c.size.Height * c.copies }

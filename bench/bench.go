// Package bench measures how the engine scales: its rate, speedup and
// efficiency over worker counts, as data.
//
// [Run] times every combination of size, kernel, halo depth, tile and worker count.
// It takes care that the figures mean what they seem to:
//
//   - The dense engine is used, so every cell of every generation is computed.
//   - Only stepping is timed, after a warm-up.
//   - Repeats are interleaved across the cases, so a slow spell of the machine
//     falls on all of them alike. The median is reported, with its spread.
//   - Every repeat must end with the same cells, or Run fails.
//
// The package also holds Go benchmarks of the kernels and the pool, for
// "go test -bench".
package bench

import (
	"context"
	"errors"
	"time"

	"github.com/lifebatch/lifebatch/tile"
)

// ErrMismatch is matched by the error for a case that ended with other cells
// than it should. It means a fault in the engine or in the machine.
var ErrMismatch = errors.New("the cells differ")

// A Size is the width and height of a torus or a tile, in cells.
type Size struct{ Width, Height int }

// A Baseline is another way to step the same soup, on one core.
type Baseline string

// The baselines. Naive and Golly are so slow that they get a torus of at most
// 2048 cells a side.
const (
	Naive    Baseline = "naive"    // a plain loop over a byte for each cell
	Portable Baseline = "portable" // the engine, with the kernel that is written in Go
	Golly    Baseline = "bgolly"   // Golly's QuickLife; bgolly must be on the PATH
)

// Options says what to measure. The zero value measures strong scaling on all
// CPUs, in about 20 seconds.
type Options struct {
	// Sizes lists the tori. The default is 16384x16384, or 8192x8192 with Weak.
	Sizes []Size

	// Workers lists the worker counts. The default is 1, 2, 4 ... and all CPUs.
	// One worker is always timed, since speedups are relative to it, but has a
	// result only if it is listed.
	Workers []int

	// Kernels and Halos list values for the fields Kernel and Halo of
	// worker.Options. By default the pool chooses.
	Kernels []string
	Halos   []int

	// Tiles lists the rectangles that a worker steps at a time. By default, and
	// for the zero Size, the pool chooses. A tile is rounded to one that can be
	// used, which the result gives.
	Tiles []Size

	// Weak gives each worker a torus of the given size, by multiplying the
	// height, instead of sharing that size among them.
	Weak bool

	// Baselines lists what else to time at each size.
	Baselines []Baseline

	// Repeats is how often each case is timed. The default is 5.
	Repeats int

	// Duration is about how long Run should take. The default is 20 seconds.
	// It takes longer if 64 generations of every case do not fit.
	Duration time.Duration

	// Generations, if set, is the length of every repeat, whatever Duration says.
	Generations int64

	// NewTorus makes each empty torus. The default is [tile.New]; wrap that to
	// measure another rule, or other edges.
	NewTorus func(width, height int) (*tile.Torus, error)

	// Progress, if set, is told how many of all the repeats are done. It is
	// called between repeats, from the goroutine that called Run.
	Progress func(done, total int)
}

// A Report is the outcome of [Run], and the conditions that it was taken under.
type Report struct {
	Version   string   `json:"version"`    // of lifebatch
	GoVersion string   `json:"go_version"` // of the compiler
	Platform  string   `json:"platform"`   // such as "linux/amd64"
	CPU       string   `json:"cpu"`        // the processor's name
	CPUs      int      `json:"cpus"`       // how many this process may use
	Ranks     int      `json:"ranks"`      // the MPI processes that shared each torus, or 1
	Rule      string   `json:"rule"`
	Topology  string   `json:"topology,omitempty"` // that of every result, if they have but one
	Weak      bool     `json:"weak"`
	Repeats   int      `json:"repeats"`
	Results   []Result `json:"results"` // by size, then kernel, halo, tile and workers; a size's baselines follow it
}

// A Result is the measurement of one case.
type Result struct {
	Baseline    Baseline `json:"baseline,omitempty"`
	Width       int      `json:"width"`
	Height      int      `json:"height"`
	Topology    string   `json:"topology"` // as [tile.Torus.Edges] gives it
	Kernel      string   `json:"kernel"`   // the one in use; empty for Naive and Golly
	Halo        int      `json:"halo"`     // the depth in use; 0 for Naive and Golly
	Generations int64    `json:"generations"`

	// TileWidth and TileHeight are the cells of a whole tile, as used; those at the
	// right and the bottom may be smaller. They are 0 for Naive and Golly.
	TileWidth  int `json:"tile_width"`
	TileHeight int `json:"tile_height"`

	// HaloAsked and TileAsked are what the options gave, such as "8" and "512x64",
	// or else "auto". They are empty for a baseline.
	HaloAsked string `json:"halo_asked"`
	TileAsked string `json:"tile_asked"`

	// Series numbers the combinations of size, kernel, halo and tile from 1.
	// Results of one series differ only in the workers that were asked for.
	Series int `json:"series"`

	Workers        int  `json:"workers"`        // as asked for, on each rank
	WorkersUsed    int  `json:"workers_used"`   // fewer, if the torus is too small to feed them all
	Oversubscribed bool `json:"oversubscribed"` // whether Workers exceeds the CPUs

	Seconds    float64 `json:"seconds"` // the median repeat
	MinSeconds float64 `json:"min_seconds"`
	MaxSeconds float64 `json:"max_seconds"`

	CellsPerSecond float64 `json:"cells_per_second"`

	// Speedup is CellsPerSecond over that of one worker in the same series. A
	// baseline is compared with one worker in the first series of its size.
	Speedup float64 `json:"speedup"`

	// Efficiency is Speedup over Workers.
	Efficiency float64 `json:"efficiency"`

	// SerialFraction is the Karp-Flatt metric: the serial share of the work that
	// would explain Speedup by Amdahl's law. It is nil for one worker.
	SerialFraction *float64 `json:"serial_fraction"`

	// WaitShare is the median share of the time that the average worker spent
	// at the halo exchange, waiting for others.
	WaitShare float64 `json:"wait_share"`

	// Digest is that of the final cells, as [tile.Torus.Digest] gives it.
	Digest string `json:"digest"`
}

// Run takes the measurements. Options that cannot be used are refused before
// anything is timed, with an error that matches worker.ErrOption or
// [tile.ErrSize]. If ctx ends first, Run returns its error.
func Run(ctx context.Context, options Options) (*Report, error) {
	s, err := newSession(options)
	if err != nil {
		return nil, err
	}
	if err := s.measure(ctx); err != nil {
		return nil, err
	}
	return s.summarize(), nil
}

package worker

import (
	"github.com/lifebatch/lifebatch/internal/engine"
	"github.com/lifebatch/lifebatch/tile"
)

// ErrOption is matched by the error for options or a target that cannot be used.
var ErrOption = engine.ErrOption

// Options tunes a pool. The zero value suits most runs. Workers, Dense, Hashlife,
// Memory, Kernel and Halo change the speed, and never the cells.
type Options struct {
	// Workers is the most goroutines that step at once. The default is
	// GOMAXPROCS. A small torus uses fewer, rather than run slower. More than 64
	// are used only up to four for each CPU.
	Workers int

	// Dense computes every cell of every generation of a torus. By default, regions
	// that have settled are skipped and cycles are jumped over. On a plane it only
	// rules out Hashlife.
	Dense bool

	// Hashlife steps by that algorithm alone, which suits regular patterns. By
	// default it is used where it proves the faster. A torus must wrap, and have
	// sides that are powers of two, a rule without B0, and no chance. It cannot be
	// combined with Dense or UntilStable.
	Hashlife bool

	// Memory is the most bytes that Hashlife, or any engine on a plane, may hold: at
	// least 64 KiB. Near that Hashlife goes on more slowly. The default is half of
	// what the process may use, not counting a torus's own cells.
	Memory int64

	// Kernel is one of [Kernels]. The default, "" or "auto", is the fastest.
	Kernel string

	// Halo is the most generations between halo exchanges in dense stepping. By
	// default it is tuned. More than 64 counts as 64, except on a torus that is
	// one tile and so has nothing to exchange.
	Halo int

	// Census, if set, is told the population at the generations that it asks for.
	Census Census

	// UntilStable makes [Pool.Run] end once the torus is found to repeat, and
	// keeps the earlier states that [Pool.Settle] needs. A torus with chance
	// is refused, as is a plane.
	UntilStable bool

	// Rewind, if set, puts the torus back as it was when the pool was made,
	// generation included. With UntilStable it saves the pool from keeping a
	// copy of a large torus.
	Rewind func(*tile.Torus) error
}

// A Census takes the population as a run goes on. It costs far less than
// stopping the run to count. Its methods are called from the goroutine that
// called [Pool.Run] or [PlanePool.Run]. To count objects instead, see [tile.Torus.Census].
type Census interface {
	// Next returns the first generation after the given one whose population
	// is wanted, or a negative number if there is none. It may be asked the
	// same thing more than once.
	Next(after int64) int64

	// Record receives each wanted population, in order of generation. An
	// error ends the run.
	Record(generation, population int64) error
}

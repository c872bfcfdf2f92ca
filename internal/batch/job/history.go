package job

import (
	"math/bits"
	"slices"

	"github.com/lifebatch/lifebatch/internal/store/rundir"
)

// affordableReplay is how many cell updates a resumed run will repeat only to
// rule out a cycle that is longer than what this command has stepped.
const affordableReplay = 1e12

// A history is the generations of a run that can be loaded again: its
// snapshots and its origin. Its methods are collective.
type history struct {
	world  world
	origin *origin
	folder *rundir.Folder // nil if the command began without one
}

// before lists the generations before the given one, the latest first.
func (h history) before(generation int64) (generations []int64, err error) {
	var snapshots []rundir.Snapshot
	if h.folder != nil {
		snapshots, err = h.folder.Snapshots()
	}
	for _, s := range slices.Backward(snapshots) {
		if s.Generation < generation {
			generations = append(generations, s.Generation)
		}
	}
	if h.origin.canLoad() && h.origin.Generation < generation {
		generations = append(generations, h.origin.Generation)
	}
	return slices.Compact(generations), err
}

// load puts a generation in the world. After an error that may hold anything.
func (h history) load(generation int64) error {
	if generation != h.origin.Generation || !h.origin.canLoad() {
		return h.folder.Restore(generation, h.world)
	}
	err := h.world.loadOrigin()
	if err != nil && h.folder != nil && h.folder.Restore(generation, h.world) == nil {
		return nil
	}
	return err
}

// An archive offers a run's history to the search for a cycle. It is a [cycle.Archive].
type archive struct {
	history
	start  start
	target int64
}

func (a archive) Load(generation int64) error { return a.load(generation) }

func (a archive) Before(generation int64, inCycle bool) (int64, error) {
	earlier, err := a.before(a.start.generation)
	for _, from := range a.thinOut(earlier) {
		if from < generation && (inCycle || a.worthReplaying(from)) {
			return from, err
		}
	}
	return -1, err
}

// thinOut keeps the 1st, 2nd, 4th ... of the generations, so that many
// snapshots need few replays, and then the oldest snapshot and the origin.
func (a archive) thinOut(generations []int64) (kept []int64) {
	oldest := len(generations) - 1
	if a.start.origin.canLoad() {
		oldest--
	}
	for i, generation := range generations {
		if bits.OnesCount(uint(i+1)) == 1 || i >= oldest {
			kept = append(kept, generation)
		}
	}
	return kept
}

// worthReplaying weighs a replay that has no known cycle to go on. It is made
// if it is cheap, or if most of the run has never been searched for one.
func (a archive) worthReplaying(from int64) bool {
	const leastCells = 1 << 16 // a generation of a tiny torus is no cheaper than this
	return a.start.unsearched && a.start.generation-a.start.origin.Generation > a.target-a.start.generation ||
		max(a.world.area(), leastCells)*float64(a.target-from) <= affordableReplay
}

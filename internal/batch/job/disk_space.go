package job

import (
	"math"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/lifebatch/lifebatch/internal/store/rundir"
)

// warnOfDiskSpace warns if the snapshots may not fit on the folder's disk. It is not collective.
func warnOfDiskSpace(env Env, plan rundir.Plan, start start, folder *rundir.Folder, maxTime time.Duration) {
	if folder == nil || env.FreeSpace == nil || env.Comm.Rank() != 0 || start.saved && start.isDone(plan) {
		return
	}
	free, err := env.FreeSpace(folder.Dir())
	if err != nil {
		return // then the first failure to save is the warning
	}
	each, held := snapshotSize(start), folder.SnapshotBytes()
	count := snapshotsDue(plan, start.generation, maxTime)
	need := count * each
	if kept := float64(plan.Keep) + 1; plan.Keep != rundir.KeepAll && count >= kept {
		// The old ones make room, but only after a new one has been written.
		count, need = kept, max(kept*each-float64(held), each)
	}
	if need > float64(free) {
		env.Line.Notef("warning: the snapshots may not fit on the disk of %s, which has %s free: there may be %s at once, of up to %s each; make room, or keep fewer with --keep",
			folder.Dir(), humanize.IBytes(uint64(max(free, 0))), humanize.Commaf(count), humanize.IBytes(uint64(each)))
	}
}

// snapshotSize allows for a grid that does not compress, and for a pattern of the
// plane as it is now.
func snapshotSize(s start) float64 {
	const block = 4096 // the least that a file takes
	bytes := float64(s.world.bytes())
	if _, onPlane := s.world.(*planeWorld); !onPlane {
		bytes = s.world.area() / 8
	}
	if _, isStandIn := s.world.(standIn); isStandIn {
		const perLiveCell = 16 // in a Macrocell file, of scattered cells
		bytes = min(bytes, perLiveCell*s.origin.Population.Float64())
	}
	return math.Ceil(max(bytes, 1)/block) * block
}

// snapshotsDue returns how many a command may write. Without --max-time, it is taken to
// last a day if it has no target, and otherwise long enough to fill --keep.
func snapshotsDue(plan rundir.Plan, from int64, maxTime time.Duration) float64 {
	if maxTime == 0 && plan.To == nil {
		maxTime = 24 * time.Hour
	}
	timed := float64(max(plan.Keep, 1))
	if maxTime > 0 {
		timed = max(timed, float64(maxTime/plan.SnapshotInterval))
	}
	if plan.To == nil {
		return timed + 1
	}
	return min(timed+float64(scheduledBetween(plan, from, *plan.To)), float64(*plan.To-from)) + 1
}

package job

import (
	"github.com/lifebatch/lifebatch/internal/batch/stats"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
)

// snapshotSchedule returns the generations of --snapshot-every, if it is set.
func snapshotSchedule(plan rundir.Plan) (schedule stats.Schedule, isSet bool) {
	spacing := stats.Spacing{Every: plan.SnapshotEvery, PerDecade: plan.SnapshotsPerDecade}
	return spacing.Schedule(), spacing != stats.Spacing{}
}

// scheduledBetween counts those after one generation, up to another.
func scheduledBetween(plan rundir.Plan, after, through int64) (count int64) {
	if every := plan.SnapshotEvery; every > 0 {
		return through/every - after/every
	}
	schedule, isSet := snapshotSchedule(plan)
	for next := schedule.Next(after); isSet && next >= 0 && next <= through; next = schedule.Next(next) {
		count++
	}
	return count
}

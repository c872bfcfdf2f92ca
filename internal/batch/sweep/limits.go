package sweep

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

// This file bounds the memory that a sweep takes.

const (
	// What the summary holds of a group, without and with its census.
	groupBytes, censusBytes = 160, 2 << 10
	// A row of the statistics under way is held as numbers, and as text in the record.
	statsRowBytes = 400
	// Statistics of more rows would be some hundreds of gigabytes, and are taken for a mistake.
	mostRowsInAll = 4e9
)

// mostRows bounds a group's statistics, and the populations that are kept of one soup.
var mostRows = sync.OnceValue(func() int64 { return min(4_000_000, memory.Limit()/statsRowBytes) })

func errManyRows() error {
	return exit.Inputf("--stats would have over %d rows for a group; give a larger --stats-every, or --stats-every log", mostRows())
}

// checkSize refuses a job that is sure to outgrow so many bytes of memory, or any disk.
func (job Job) checkSize(groups, limit int64) error {
	for _, size := range job.Sizes {
		if need := cells.FootprintWith(size.Width, size.Height, job.Topology); need > limit {
			return exit.Inputf("a %s of %v needs %s of memory, and this process may use %s; choose a smaller size, or a squarer one",
				job.Topology, size, humanize.IBytes(uint64(need)), humanize.IBytes(uint64(limit)))
		}
	}
	each, orElse := int64(groupBytes), ""
	if job.Census {
		each, orElse = censusBytes, ", or leave out --census"
	}
	if most := limit / 2 / each; groups > most {
		return exit.Inputf("the lists make %d groups of soups, and the summaries of only %d fit in memory; shorten the lists%s", groups, most, orElse)
	}
	switch rows := job.expectedRows(); {
	case job.UntilStable: // it is not known when the soups will end
	case rows-1 > mostRows():
		return errManyRows()
	case float64(rows)*float64(groups) > mostRowsInAll:
		return exit.Inputf("--stats would have about %d rows for each of %d groups; shorten the lists, or give a larger --stats-every", rows, groups)
	}
	return nil
}

// expectedRows guesses the populations in a soup's history. It is 0 without statistics.
func (job Job) expectedRows() int64 {
	if job.Stats == nil {
		return 0
	}
	end := job.To
	if job.UntilStable {
		// Most of Life's soups have settled by then.
		largest := slices.MaxFunc(job.Sizes, func(a, b units.Size) int { return cmp.Compare(area(a), area(b)) })
		end = min(end, int64(32*math.Sqrt(area(largest))), 1<<13)
	}
	if perDecade := job.Stats.Spacing.PerDecade; perDecade > 0 {
		return int64(perDecade * len(strconv.FormatInt(end, 10)))
	}
	return min(end/max(job.Stats.Spacing.Every, 1), math.MaxInt64-1) + 1
}

// longestLead bounds the memory of the histories that wait behind a slow soup.
func (job Job) longestLead() int64 {
	if job.Stats == nil {
		return math.MaxInt64
	}
	populations := min(1<<25, memory.Limit()/32)
	return max(populations/job.expectedRows(), 4*int64(job.workers()))
}

// historyBytes allows for the populations that a runner holds: of one soup, of a few
// that it has finished, and of an ensemble's, which leave it young.
func (job Job) historyBytes() int64 {
	const slots, oldest = 512, 1 << 15
	rows := job.expectedRows()
	return 32*rows + 4*slots*min(rows, oldest)
}

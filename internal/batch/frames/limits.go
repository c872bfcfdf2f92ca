package frames

import (
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

// Frames past the usual limits are taken for a mistake, unless they are forced.
const (
	usualBytes, forcedBytes = 32 << 30, 1 << 46
	usualFiles, forcedFiles = 1_000_000, 1_000_000_000

	// A stop waits for the frame that is being written, and on the plane no grid
	// in memory bounds the size of that.
	usualCellsOnPlane = 1 << 32
)

// ErrLimit ends a run of unknown length once its frames have reached the usual limits.
var ErrLimit = errors.New("the frames have reached their limit")

// most returns how many frames of a size are allowed.
func (w *Writer) most(frameBytes float64, forced bool) uint64 {
	bytes, count := float64(usualBytes), uint64(usualFiles)
	if forced {
		bytes, count = forcedBytes, forcedFiles
	}
	const leastBytes = 16 // of a header
	most := uint64(bytes / max(frameBytes, leastBytes))
	if w.numbering != nil {
		return min(most, count)
	}
	return most
}

// checkSize refuses an absurd total. If the total is unknown it sets a limit instead.
func (w *Writer) checkSize(run Run) error {
	if max(w.Cells.Width, w.Cells.Height) > cells.MaxSide {
		return exit.Inputf("a frame has at most %d cells a side; give a smaller --region", cells.MaxSide)
	}
	frameBytes, err := w.encoder.Size(run.Grid)
	if err != nil {
		return err
	}
	count, most := w.total(run.Plan.Target()), w.most(frameBytes, w.Force)
	if run.isOpenEnded() {
		if count = 1; !w.IsStream() && !w.Force {
			w.limit = most
		}
	}
	switch {
	case w.limit > 0 && run.Plan.Endless() && !run.IsTimed:
		return exit.Inputf("with no --to, --frames would write until the disk is full; give --to, --max-time or --force")
	case count <= most && run.Grid.Torus == nil && !w.Force && w.Cells.Width*w.Cells.Height > usualCellsOnPlane:
		return exit.Inputf("each frame would have %dx%d cells, and be slow to write; give a smaller --region, or --force", w.Cells.Width, w.Cells.Height)
	case count <= most:
		return nil
	}
	amount, unit, orForce := "over "+humanize.IBytes(forcedBytes), "frames", ""
	if bytes := float64(count) * frameBytes; bytes <= forcedBytes {
		amount = "about " + humanize.IBytes(uint64(bytes))
	}
	if w.numbering != nil {
		unit = "files"
	}
	if count <= w.most(frameBytes, true) {
		orForce = ", or --force"
	}
	return exit.Inputf("--frames would write %d %s of %dx%d, %s in all; give a larger --frames-every, a smaller --region or an earlier --to%s",
		count, unit, w.Cells.Width, w.Cells.Height, amount, orForce)
}

// checkLimit follows a frame, so that the run can be saved there.
func (w *Writer) checkLimit() error {
	if w.limit == 0 || w.countThrough(w.through) < w.limit {
		return nil
	}
	return fmt.Errorf("%w of %d", ErrLimit, w.limit)
}

package job

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/exit"
)

// finish delivers the torus as it stands: to the folder, to the statistics and
// to -o. A failure of one does not keep the others from being tried.
func (j *job) finish(reason error) (*Summary, error) {
	summary := j.summarize(reason)
	var saveErr, statsErr, outErr error
	if j.folder != nil || reason != nil {
		saveErr = j.saveLast(summary.Status)
	}
	// Rows may be taken back only once no snapshot relies on them.
	if saveErr == nil || j.folder == nil || summary.Status != Stable {
		statsErr = j.endStats(summary.Status)
	}
	// A stopped run's grid is not the one that was asked for. It is written
	// only if no other will come, or if it would otherwise be lost.
	if j.output != nil && (reason == nil || j.endless() || saveErr != nil) {
		if outErr = j.output.Write(j.torus); outErr == nil {
			summary.Out = j.plan.Out
		} else if j.folder == nil && saveErr == nil && !j.isStream(j.plan.Out) && j.saveLast(summary.Status) == nil {
			outErr = fmt.Errorf("%w; the result is safe in %s", outErr, j.folder.Dir())
		}
	}
	if j.folder != nil {
		summary.Dir = j.folder.Dir()
	}

	if saveErr != nil {
		saveErr = fmt.Errorf("generation %d was not saved: %w", summary.Generation, saveErr)
		if summary.Out != "" {
			saveErr = fmt.Errorf("%w; but it was written to %s", saveErr, summary.Out)
		}
		if statsErr != nil && strings.Contains(saveErr.Error(), statsErr.Error()) {
			statsErr = nil
		}
	}
	if err := errors.Join(saveErr, statsErr, outErr); err != nil {
		return nil, errors.New(err.Error()) // the request was accepted, so whatever its kind this is a failure
	}
	if reason != nil {
		return summary, exit.Mark(exit.ErrStopped, fmt.Errorf("stopped by %w, and saved at generation %d; go on with:\n  %s", reason, summary.Generation, j.resumeCommand()))
	}
	return summary, nil
}

// saveLast leaves the present generation as the folder's newest. The verdict
// is stored before anything is removed, so a crash in between costs nothing.
func (j *job) saveLast(status Status) error {
	if err := j.save(); err != nil {
		return err
	}
	if err := j.store(); err != nil {
		return err
	}
	if j.verdict != nil && j.verdict.Period > 0 {
		if err := j.folder.RemoveAfter(j.verdict.Generation); err != nil {
			return err
		}
	}
	if status == Stopped && j.plan.UntilStable && j.origin.Soup == nil {
		j.prune(j.oldestSnapshot()) // resume has no other way back to before the cycle
	} else {
		j.prune()
	}
	return nil
}

func (j *job) summarize(reason error) *Summary {
	t, pool := j.torus, j.pool.Status()
	s := &Summary{
		Width: t.Width(), Height: t.Height(), Rule: t.Rule().String(),
		Generation: t.Generation(), Population: t.Population(), Digest: t.Digest(), Status: Done,
		StepSeconds: (j.stepping + pool.Stepping).Seconds(),
		Workers:     pool.Workers, Kernel: pool.Kernel, Halo: pool.Halo, Ranks: j.Comm.Size(),
	}
	s.Density = float64(s.Population) / j.cells()
	if s.StepSeconds > 0 && !pool.Repeats {
		s.Rate = float64(max(s.Generation-j.from, 0)) * j.cells() / s.StepSeconds
	}
	switch {
	case reason != nil:
		s.Status = Stopped
	case j.verdict != nil && j.verdict.Period > 0:
		s.Status, s.Period, s.SettledAt, s.Bound = Stable, j.verdict.Period, &j.verdict.Generation, j.bound
	default:
		s.Unsettled = j.plan.UntilStable
	}
	if s.Bound {
		j.Line.Notef("settled_at is only an upper bound: the torus was already in its cycle at generation %d, and no earlier one could be examined", s.Generation)
	}
	return s
}

func (j *job) resumeCommand() string { return "lifebatch resume " + quote(j.folder.Dir()) }

var plainWord = regexp.MustCompile(`^[\pL\pN_@+=:,./-]+$`)

// quote makes a path one word of a command line.
func quote(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	switch {
	case plainWord.MatchString(path):
		return path
	case runtime.GOOS == "windows":
		return `"` + path + `"`
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

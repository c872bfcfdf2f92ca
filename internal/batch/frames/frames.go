// Package frames writes a run's generations as data: one 3-D array, a file for each,
// or a stream. The finished files are the same however often the run was stopped,
// crashed or fell back.
//
// The run syncs the frames before it saves a snapshot, so they reach every snapshot. A
// command that resumes from one removes the later frames, and the one that marked an
// earlier end, and writes on from there. Only one frame is in memory at a time.
package frames

import (
	"cmp"
	"context"
	"io"
	"path/filepath"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/outfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
)

// WayOut ends the message for frames that cannot be continued.
const WayOut = "give --frames another name to start them anew from here, or --frames off"

const bufferSize = 256 << 10

// A Target says where the frames go.
type Target struct {
	Settings rundir.Frames
	FS       vfs.FS
	Stdout   io.Writer
	Use      outfile.Use
	Notef    rundir.Notef
}

// A Run is what the frames are of, as one command finds it.
type Run struct {
	Plan    rundir.Plan // with the Cells and From of its Frames
	Origin  int64       // the generation at which the run began
	Now     int64       // and the one at which this command does
	Grid    gridfile.Grid
	IsDone  bool // nothing is left to step
	IsTimed bool // by --max-time

	Earlier *Earlier // nil if the path is new to the run
}

func (r Run) isOpenEnded() bool { return r.Plan.To == nil || r.Plan.UntilStable }

// Earlier is how far the command before may have written.
type Earlier struct {
	Target int64
	End    *int64 // see [rundir.Frames]
}

func (e Earlier) mayHaveWritten(s schedule, generation int64) bool {
	return s.has(generation) && generation <= e.Target || e.End != nil && generation == *e.End
}

// A series is what every kind of sink knows.
type series struct {
	rundir.Frames
	schedule
	fsys    vfs.FS
	stdout  io.Writer
	use     outfile.Use
	notef   rundir.Notef
	encoder *gridfile.Encoder
}

func (s *series) dest(path string) outfile.Dest { return outfile.New(s.fsys, s.stdout, path) }

// checkReplaceable guards a file that may have frames which the run cannot compute again.
func (s *series) checkReplaceable(run Run, path string) error {
	if run.Earlier != nil || run.Now == run.Origin || s.Force {
		return nil
	}
	return exit.Inputf("%s exists, and the run is already at generation %d; choose another name for --frames, or give --force to replace it", path, run.Now)
}

// A sink is an [array], [files] or a [stream]. It is given cropped grids.
type sink interface {
	// check changes nothing on the disk.
	check(Run) error
	// open returns the generation up to which the sink holds the frames that are due.
	open(context.Context, Run) (through int64, err error)
	add(generation int64, grid gridfile.Grid) error
	// flush lets others see the frames, and sync makes them durable.
	flush() error
	sync() error
	takeBack(through int64) error
	close() error
}

// New refuses a target that cannot be written, whatever the grid. The writer is then
// checked, opened and closed in turn.
func New(target Target) (w *Writer, err error) {
	s := &series{Frames: target.Settings, fsys: target.FS, stdout: target.Stdout, use: target.Use, notef: target.Notef}
	w = &Writer{series: s}
	if w.numbering, err = parseNumbering(s.Path); err != nil {
		return nil, err
	}
	first := s.dest(s.Path)
	if w.numbering != nil {
		first = s.dest(w.numbering.path(0))
	}
	format := pattern.Format(s.Format)
	if w.isStream = w.numbering == nil && first.IsStream(); w.isStream && filepath.Ext(s.Path) == "" {
		format = cmp.Or(format, pattern.PBM)
	}
	s.encoder, err = gridfile.NewEncoder(gridfile.Target{
		Path: s.Path, Format: format, Force: s.Force, Stdout: s.stdout, FS: s.fsys,
		Note: func(message string) { s.notef("%s", message) },
	})
	if err != nil {
		return nil, err
	}
	format, isWrapped := s.encoder.Format()
	switch isArray := format == pattern.NPY && !isWrapped; {
	case w.numbering != nil:
		w.sink, err = &files{series: s, numbering: w.numbering}, first.CheckPlace()
	case w.isStream:
		w.sink, err = &stream{series: s, isArray: isArray}, first.Check(s.use)
	case isArray:
		w.sink, err = &array{series: s}, first.Check(s.use)
	default:
		err = exit.Inputf("--frames %s is one file, and only a plain .npy holds many frames; put a number in the file's name, as in f%%04d.png, or give - for a stream", s.Path)
	}
	return w, err
}

// Collides reports whether the frames would spoil another output of the command.
func (w *Writer) Collides(other outfile.Dest) bool {
	if w.numbering == nil {
		return w.dest(w.Path).Collides(other)
	}
	generation, ok := w.numbering.generationOf(filepath.Base(vfs.FollowLinks(w.fsys, other.Path)))
	return ok && w.dest(w.numbering.path(generation)).Collides(other)
}

// Package gridfile is the door through which the commands read and write
// grids. It joins patterns, snapshots and run folders, and speaks of flags and
// exit codes where the public packages cannot.
//
// On several ranks every function and method is collective.
package gridfile

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/store/spool"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// Standard is the path of standard input and of standard output.
const Standard = "-"

// A Source says what to read, and how to put it on a torus.
type Source struct {
	Path   string // a file, a run's folder, or Standard
	Stdin  io.Reader
	Size   units.Size // --size, or zero
	Rule   *tile.Rule // --rule
	Invert bool       // --invert; an error unless the file is a picture

	// To is --to. A pattern with no torus gets one that acts as the infinite
	// plane until then.
	To *int64
	// Stepped says that the torus is to be stepped. Without To, a pattern with
	// no torus is then an error that asks for --size; otherwise it gets its own box.
	Stepped bool

	Comm comm.Comm            // comm.Solo if nil
	Note func(message string) // told of a chosen torus, and of damaged snapshots passed over; may be nil
}

func (s Source) notef(format string, args ...any) {
	if s.Note != nil {
		s.Note(fmt.Sprintf(format, args...))
	}
}

// Facts describe an input and the torus that it becomes. A Sizing of
// [pattern.SizedForPlane] means that it acts as the plane until *Source.To.
type Facts struct {
	pattern.Info
	File string // the file that was read: of a run's folder, one of its snapshots
}

// An Input is an opened source. It can be read more than once, even if it is
// standard input.
type Input struct {
	source   Source
	file     *os.File
	data     *spool.Spool // nil for a run's folder
	snapshot snapshotKind
}

// Load opens a source, reads it and closes it.
func Load(source Source) (*tile.Torus, Facts, error) {
	in, err := Open(source)
	if err != nil {
		return nil, Facts{}, err
	}
	defer in.Close()
	return in.Load()
}

// Open opens a source, and makes no torus.
func Open(source Source) (*Input, error) {
	if source.Comm == nil {
		source.Comm = comm.Solo{}
	}
	in := &Input{source: source}
	if err := comm.FirstError(source.Comm, in.open()); err != nil {
		in.Close()
		return nil, err
	}
	return in, nil
}

func (in *Input) open() (err error) {
	source := in.source
	if source.Size != (units.Size{}) {
		if err := cells.CheckSize(source.Size.Width, source.Size.Height, source.Comm.Size()); err != nil {
			return err
		}
	}
	stream, shared := source.Stdin, false
	if source.Path != Standard {
		info, err := os.Stat(source.Path)
		if err != nil {
			return exit.Input(in.cannotRead(err))
		}
		if info.IsDir() {
			in.snapshot = runFolder
			return nil
		}
		shared = info.Mode().IsRegular()
	}
	if !shared && source.Comm.Size() > 1 {
		return exit.Inputf("%d ranks cannot all read %s; put it in a file that they share", source.Comm.Size(), in.name())
	}
	if source.Path != Standard {
		if in.file, err = os.Open(source.Path); err != nil {
			return exit.Input(in.cannotRead(err))
		}
		stream = in.file
	}
	if in.data, err = spool.New(stream); err != nil {
		return in.cannotRead(err)
	}
	in.snapshot = in.sniffSnapshot(shared)
	return nil
}

// Close releases the file, or the copy of a stream.
func (in *Input) Close() {
	if in.data != nil {
		in.data.Close()
	}
	if in.file != nil {
		in.file.Close()
	}
}

// Load makes the torus, or this rank's band of it.
func (in *Input) Load() (*tile.Torus, Facts, error) {
	if in.snapshot != notSnapshot {
		return in.loadSnapshot()
	}
	t, info, err := pattern.Read(in.data.Reader(), in.patternOptions())
	facts, err := in.patternFacts(info, err)
	if err != nil {
		return nil, Facts{}, err
	}
	if facts.Sizing == pattern.SizedForPlane {
		in.notePlane(facts)
	}
	return t, facts, nil
}

// Describe returns the facts that Load would, without making a torus. Of a
// snapshot it reads only the header.
func (in *Input) Describe() (Facts, error) {
	if in.snapshot != notSnapshot {
		header, file, err := in.snapshotHeader(false)
		if err != nil {
			return Facts{}, err
		}
		return in.snapshotFacts(header, file)
	}
	return in.patternFacts(pattern.Inspect(in.data.Reader(), in.patternOptions()))
}

func (in *Input) patternOptions() pattern.Options {
	source := in.source
	options := pattern.Options{Width: source.Size.Width, Height: source.Size.Height, Rule: source.Rule, Invert: source.Invert}
	if source.To != nil {
		options.To = max(1, *source.To)
	}
	options.New = func(width, height int) (*tile.Torus, error) {
		grid, err := cells.New(width, height, source.Comm)
		return (*tile.Torus)(grid), err
	}
	return options
}

// patternFacts judges the outcome of reading a pattern.
func (in *Input) patternFacts(info pattern.Info, err error) (Facts, error) {
	source := in.source
	switch {
	case errors.Is(err, pattern.ErrInvalid):
		err = exit.Input(err)
	case errors.Is(err, tile.ErrSize) && source.To != nil:
		err = fmt.Errorf("%w; --size chooses the torus for a pattern", err)
	case err != nil:
	case source.Invert && !isPicture(info.Format):
		err = notPicture(info.Format)
	case source.Stepped && info.Sizing == pattern.SizedToBox:
		err = exit.Inputf("the pattern states no torus; give --size, or give --to for a torus that acts as the infinite plane until then")
	}
	return Facts{info, source.Path}, comm.FirstError(source.Comm, in.blame(err))
}

func notPicture(format pattern.Format) error {
	return exit.Inputf("--invert is for pictures, and the format is %s", format)
}

func (in *Input) notePlane(facts Facts) {
	in.source.notef("%s states no torus: using %dx%d, which acts as the infinite plane until generation %d",
		in.name(), facts.Width, facts.Height, *in.source.To)
	if facts.Corner.X != -facts.Width/2 || facts.Corner.Y != -facts.Height/2 {
		in.source.notef("the pattern lies far from the origin, and has been moved to the centre")
	}
}

func (in *Input) name() string {
	if in.source.Path == Standard {
		return "standard input"
	}
	return in.source.Path
}

// blame puts the input's name before an error, if there is one.
func (in *Input) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", in.name(), err)
}

func (in *Input) cannotRead(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot read %s: %w", in.name(), vfs.Cause(err))
}

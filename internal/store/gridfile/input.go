// Package gridfile reads, edits and writes grids for the commands. It gives patterns,
// snapshots and run folders one interface, and unlike the public packages its errors
// name flags and have exit codes.
//
// On several ranks every function and method is collective.
package gridfile

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/spool"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// Standard is the path of standard input and of standard output.
const Standard = "-"

// A Source says what to read, and how to put it on a torus.
type Source struct {
	Path     string // a file, a run's folder, Standard, or apg: and an object or soup
	Stdin    io.Reader
	Size     units.Size     // --size, or zero
	Rule     *tile.Rule     // --rule
	Edges    string         // --edges, or the suffix of --rule, as for [golly.ParseBounds]
	Invert   bool           // --invert; an error unless the file is a picture
	Variable string         // --variable; an error unless the file is MATLAB's
	Plane    bool           // --plane; only [Input.LoadGrid] heeds it
	Chance   chance.Request // --update-rate, --noise and --seed; only [Input.LoadGrid] heeds it

	// Pastes are added to the input. With them Path may be empty, for an empty grid or for Soup.
	Pastes []Paste
	Soup   *rundir.Soup

	// To is --to. It decides the frame of a pattern on the plane, or the size of
	// the torus that stands in for the plane until then.
	To *int64
	// Stepped says that the torus is to be stepped. Without To, a pattern with
	// no torus is then an error that asks for --size; otherwise it gets its own box.
	Stepped bool

	Comm comm.Comm            // comm.Solo if nil
	FS   vfs.FS               // vfs.OS if nil
	Note func(message string) // told of a chosen torus, doubts about a file, and damaged snapshots passed over; may be nil

	// These say that the flag may be meant for another file of the command.
	variableIsShared, invertIsShared bool
}

func (s Source) notef(format string, args ...any) {
	if s.Note != nil {
		s.Note(fmt.Sprintf(format, args...))
	}
}

// Topology returns the edges for a soup or a snapshot: those that the flags give,
// or else its own.
func (s Source) Topology(own edge.Topology) (edge.Topology, error) {
	if s.Edges == "" {
		return own, nil
	}
	bounds, err := golly.ParseBounds(s.Edges)
	if bounds.IsPlane {
		return own, exit.Inputf("the suffix :%s is the infinite plane, and a soup or a snapshot fills a grid that has edges; leave the suffix out", s.Edges)
	}
	return bounds.Topology, err
}

// Facts describe an input and the torus that it becomes. A Sizing of
// [pattern.SizedForPlane] means that it acts as the plane until *Source.To.
type Facts struct {
	pattern.Info
	File   string // the file that was read: of a run's folder, one of its snapshots
	Chance chance.Chance

	// Unsteppable, if set, is the error for a command that goes on to step the
	// torus without having said so in Source.To or Source.Stepped.
	Unsteppable error
}

// Topology returns what reports give under that name.
func (f Facts) Topology() string {
	if f.Sizing == pattern.SizedToBox || f.Sizing == pattern.SizedForPlane {
		return golly.Plane
	}
	return cmp.Or(f.Edges, edge.Plain.Suffix(f.Width, f.Height))
}

// An Input is an opened source. It can be read more than once, even if it is
// standard input.
type Input struct {
	source   Source
	file     vfs.File
	data     *spool.Spool // nil for a run's folder
	snapshot snapshotKind

	// These serve the edits.
	clippings []clipping
	soupSize  units.Size // of a soup on the plane, under pastes
}

// Open opens a source, and makes no torus.
func Open(source Source) (*Input, error) {
	if source.Comm == nil {
		source.Comm = comm.Solo{}
	}
	if source.FS == nil {
		source.FS = vfs.OS{}
	}
	if source.Note != nil {
		source.Note = withoutRepeats(source.Note)
	}
	in := &Input{source: source}
	if err := comm.FirstError(source.Comm, cmp.Or(in.open(), in.checkSnapshotVariable())); err != nil {
		in.Close()
		return nil, err
	}
	return in, nil
}

// withoutRepeats is needed since a folder's snapshots are read more than once.
func withoutRepeats(note func(string)) func(string) {
	given := map[string]bool{}
	return func(message string) {
		if !given[message] {
			given[message] = true
			note(message)
		}
	}
}

func (in *Input) open() (err error) {
	source := in.source
	if source.Size != (units.Size{}) {
		if err := cells.CheckSize(source.Size.Width, source.Size.Height, source.Comm.Size()); err != nil {
			return err
		}
	}
	if err := in.readClippings(); err != nil {
		return err
	}
	if source.Path == "" && len(source.Pastes) > 0 {
		return in.openBlank()
	}
	if source.isApg() {
		in.data, err = spoolApg(source.Path)
		return err
	}
	stream, shared := source.Stdin, false
	if source.Path != Standard {
		info, err := source.FS.Stat(source.Path)
		if err != nil {
			return exit.Unusable(source.suggestApg(in.cannotRead(err)))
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
		if in.file, err = source.FS.OpenFile(source.Path, os.O_RDONLY); err != nil {
			return exit.Unusable(in.cannotRead(err))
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
func (in *Input) Load() (t *tile.Torus, facts Facts, err error) {
	if len(in.clippings) > 0 {
		grid, facts, err := in.loadPasted(false)
		return grid.Torus, facts, err
	}
	if onPlane, err := in.holdsPlane(); err != nil {
		return nil, facts, err
	} else if onPlane {
		facts, err = in.asPattern(func(in *Input) (Facts, error) { t, facts, err = in.loadPattern(); return facts, err })
		return t, facts, err
	}
	if in.snapshot != notSnapshot {
		return in.loadSnapshot()
	}
	return in.loadPattern()
}

// Describe returns the facts that Load would, without making a torus. Of a
// snapshot it reads only the header.
func (in *Input) Describe() (Facts, error) {
	if in.snapshot == notSnapshot {
		found, err := in.readPattern(in.source, pattern.Inspect)
		return found.Facts, err
	}
	header, file, err := in.snapshotHeader(false)
	if err != nil {
		return Facts{}, err
	} else if header.IsPlane() && in.source.asksForGrid() {
		return in.asPattern((*Input).Describe)
	}
	return in.snapshotFacts(header, file)
}

func (in *Input) name() string {
	switch {
	case in.source.Path == Standard:
		return "standard input"
	case in.source.Path == "" && in.data != nil:
		return "the grid to paste on"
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

// Silence drops [Source.Note], for an input whose notes were given before.
func (in *Input) Silence() { in.source.Note = nil }

package gridfile

import (
	"bytes"
	"image"
	"io"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/internal/store/gunzip"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// A snapshotKind tells how an input's snapshot is reached, if it has one.
type snapshotKind int

const (
	notSnapshot snapshotKind = iota
	snapshotFile
	snapshotStream
	snapshotInGzip
	runFolder
)

func (in *Input) sniffSnapshot(isFile bool) snapshotKind {
	start := func(r io.Reader) []byte {
		// A failure here is met again, and reported, by the reader proper.
		start, _ := io.ReadAll(io.LimitReader(r, int64(snapfile.SniffSize)))
		return start
	}
	plain := start(in.data.Reader())
	// A snapshot may be cut too short to be known by anything but its name.
	cutShort := in.data.Size() < int64(snapfile.SniffSize) && strings.HasSuffix(in.source.Path, snapfile.Extension)
	switch isSnapshot := snapfile.Sniff(plain) || cutShort; {
	case isSnapshot && isFile:
		return snapshotFile
	case isSnapshot:
		return snapshotStream
	case bytes.HasPrefix(plain, []byte(gunzip.Magic)) && snapfile.Sniff(start(gunzip.NewReader(in.data.Reader()))):
		return snapshotInGzip
	}
	return notSnapshot
}

// withSnapshot gives the input's snapshot to one of two functions, and returns
// the name of its file. Of a folder it takes the newest that is not damaged.
func (in *Input) withSnapshot(fromFile func(path string) error, fromStream func(io.Reader) error) (file string, err error) {
	switch in.snapshot {
	case runFolder:
		newest, err := rundir.Newest(in.source.FS, in.source.Path, in.source.Comm, in.source.notef, func(s rundir.Snapshot) error {
			return comm.FirstError(in.source.Comm, fromFile(s.Path))
		})
		return newest.Path, err
	case snapshotFile:
		return in.source.Path, comm.FirstError(in.source.Comm, fromFile(in.source.Path))
	}
	return in.source.Path, comm.FirstError(in.source.Comm, in.blame(fromStream(in.snapshotStream())))
}

// snapshotStream reads the snapshot from its start.
func (in *Input) snapshotStream() io.Reader {
	if in.snapshot == snapshotInGzip {
		return gunzip.NewReader(in.data.Reader())
	}
	return in.data.Reader()
}

func (in *Input) loadSnapshot() (t *tile.Torus, facts Facts, err error) {
	// The header is enough to refuse these flags, before a large grid is read.
	if in.source.Invert || in.source.Edges != "" || in.source.Size != (units.Size{}) {
		if _, err := in.Describe(); err != nil {
			return nil, facts, err
		}
	}
	file, err := in.withSnapshot(
		func(path string) (err error) { t, err = snapfile.Load(in.source.FS, path, in.source.Comm); return err },
		func(r io.Reader) (err error) { t, err = snapfile.ReadBand(r, in.source.Comm); return err })
	if err != nil {
		return nil, facts, err
	}
	header := snapfile.Header{Width: t.Width(), Height: t.Height(), Rule: t.Rule(), Topology: (*cells.Grid)(t).Topology(), Chance: (*cells.Grid)(t).Chance(), Generation: t.Generation()}
	if facts, err = in.snapshotFacts(header, file); err != nil {
		return nil, facts, err
	}
	t.SetRule(facts.Rule)
	return t, facts, t.SetEdges(facts.Topology())
}

func (in *Input) snapshotHeader(verify bool) (header snapfile.Header, file string, err error) {
	fromStream := snapfile.ReadHeader
	if verify {
		fromStream = snapfile.Verify
	}
	file, err = in.withSnapshot(
		func(path string) (err error) { header, err = in.readHeader(path, verify); return err },
		func(r io.Reader) (err error) { header, err = fromStream(r); return err })
	return header, file, err
}

// wrongSize is the error for a snapshot that has another size than the flags give.
func (s Source) wrongSize(topology edge.Topology, own units.Size) error {
	wayOut := "leave --size out"
	if bounds, _ := golly.ParseBounds(s.Edges); bounds.Size == image.Pt(s.Size.Width, s.Size.Height) {
		wayOut = "give the rule's suffix that size"
	}
	return exit.Inputf("the snapshot is a whole %s of %v, not %v; %s, or convert it to .rle to put it on another %[1]s", topology.Noun(), own, s.Size, wayOut)
}

// snapshotFacts applies the flags to a header, or refuses them.
func (in *Input) snapshotFacts(header snapfile.Header, file string) (Facts, error) {
	if header.IsPlane() {
		return in.planeFacts(header, file)
	}
	if in.source.Invert {
		return Facts{}, in.blame(notPicture(Snapshot))
	}
	if size, own := in.source.Size, (units.Size{Width: header.Width, Height: header.Height}); size != own && size != (units.Size{}) {
		return Facts{}, in.blame(in.source.wrongSize(header.Topology, own))
	}
	if in.source.Rule != nil {
		header.Rule = *in.source.Rule
	}
	topology, err := in.source.Topology(header.Topology)
	if err == nil {
		err = topology.Check(header.Width, header.Height, in.source.Comm.Size())
	}
	if err != nil {
		return Facts{}, in.blame(err)
	}
	return Facts{File: file, Chance: header.Chance, Info: pattern.Info{
		Format: Snapshot, Width: header.Width, Height: header.Height, Rule: header.Rule, Generation: header.Generation,
		Sizing: pattern.SizedByFile, Corner: image.Pt(-header.Width/2, -header.Height/2),
		Edges: golly.SuffixUnlessPlain(topology, header.Width, header.Height),
	}}, nil
}

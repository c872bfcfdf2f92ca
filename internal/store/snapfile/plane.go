package snapfile

import (
	"encoding/hex"
	"errors"
	"io"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/macrocell"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/tile"
)

// A snapshot of the plane decompresses to a Macrocell file:
//
//	header, (label, frame of text)..., end mark

// These mark a sound header of the other kind than the one that was asked for.
var (
	ErrPlane = exit.Input(errors.New("the snapshot is of a pattern on the infinite plane, not of a torus"))
	ErrTorus = exit.Input(errors.New("the snapshot is of a torus, not of a pattern on the infinite plane"))
)

// PlaneHeader is what a [Header] tells of a pattern on the plane.
type PlaneHeader struct {
	Population plane.Count
	Box        plane.Rect // of the live cells
	Frame      plane.Rect // the grid that reports and pictures of it cover; zero for the box
}

// IsPlane reports whether the snapshot is of the plane, which has no size.
func (h Header) IsPlane() bool { return h.Width == 0 }

// WritePlane streams a snapshot of a plane. The frame may be zero.
func WritePlane(w io.Writer, p plane.Plane, frame plane.Rect) error {
	return writePlane(w, p, frame, 0)
}

// SavePlane writes such a file, whole or not at all, with a value for [Header.Run].
func SavePlane(fsys vfs.FS, path string, p plane.Plane, frame plane.Rect, run uint64) error {
	return atomicfile.Write(fsys, path, func(w io.Writer) error { return writePlane(w, p, frame, run) })
}

func writePlane(w io.Writer, p plane.Plane, frame plane.Rect, run uint64) (err error) {
	h := Header{Generation: p.Generation, Run: run, Plane: PlaneHeader{Frame: frame}}.withCellsOf(p)
	if h.Rule, err = tile.ParseRule(p.Rule.String()); err != nil {
		return err
	}
	text, err := newTextWriter(w, h)
	if err != nil {
		return err
	}
	if err := macrocell.Write(text, p); err != nil {
		return err
	}
	return text.finish()
}

func (h Header) withCellsOf(p plane.Plane) Header {
	digest := p.Digest()
	h.Digest, h.Plane.Population, h.Plane.Box = hex.EncodeToString(digest[:]), p.Population(), p.Box()
	h.Population, _ = h.Plane.Population.Int64()
	return h
}

// ReadPlane reads and checks a whole snapshot of the plane from a stream.
func ReadPlane(source io.Reader) (plane.Plane, Header, error) {
	h, err := ReadHeader(source)
	if err != nil {
		return plane.Plane{}, h, err
	} else if !h.IsPlane() {
		return plane.Plane{}, h, ErrTorus
	}
	p, err := readPlaneBody(source, h)
	return p, h, err
}

// LoadPlane is [ReadPlane] for a file. Errors name the file.
func LoadPlane(fsys vfs.FS, path string) (p plane.Plane, h Header, err error) {
	h, err = inspect(fsys, path, func(source io.Reader) (h Header, err error) {
		p, h, err = ReadPlane(source)
		return h, err
	})
	return p, h, err
}

// readPlaneBody reads all that follows the header.
func readPlaneBody(source io.Reader, h Header) (plane.Plane, error) {
	text, err := newTextReader(source, h)
	if err != nil {
		return plane.Plane{}, err
	}
	defer text.close()
	p, err := macrocell.ReadCells(text)
	switch {
	case errors.Is(err, macrocell.ErrSyntax), errors.Is(err, plane.ErrRange):
		err = damaged("%v", err)
	case err == nil && h.withCellsOf(p) != h:
		err = errWrongCells
	case err == nil:
		p.Generation = h.Generation
		p.Rule, err = rule.Parse(h.Rule.String())
	}
	if err != nil {
		return plane.Plane{}, err
	}
	return p, nil
}

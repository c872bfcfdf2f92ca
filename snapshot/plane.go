package snapshot

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/tile"
)

// SavePlane is [Save] for a pattern on the infinite plane. The stock zstd
// program turns the file into a Macrocell pattern, which Golly opens.
func SavePlane(path string, p *tile.Plane) error {
	return snapfile.SavePlane(vfs.OS{}, path, (*plane.Editable)(p).Load(), plane.Rect{}, 0)
}

// LoadPlane reads a snapshot of the plane. Given the folder of a run, it takes
// the snapshot that [LoadNewest] would.
func LoadPlane(path string) (*tile.Plane, error) {
	var loaded plane.Plane
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		loaded, err = rundir.LoadNewestPlane(vfs.OS{}, path)
	} else {
		loaded, err = loadPlaneFile(path)
	}
	if errors.Is(err, snapfile.ErrTorus) {
		return nil, fmt.Errorf("%w; call snapshot.Load", err)
	} else if err != nil {
		return nil, err
	}
	p := tile.NewPlane()
	(*plane.Editable)(p).Store(loaded)
	return p, nil
}

func loadPlaneFile(path string) (p plane.Plane, err error) {
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		p, _, err = snapfile.ReadPlane(onlySnapshot(file))
	}
	if err != nil {
		return p, fmt.Errorf("%s: %w", path, vfs.Cause(err))
	}
	return p, nil
}

// frameOf returns the rectangle that stands for a snapshot of the plane where a grid is
// wanted. It is the torus that the first release saved for the same command.
func frameOf(h snapfile.Header) plane.Rect { return frame.Round(h.Plane.Box, h.Plane.Frame) }

// readFrame is [Read] for a snapshot of the plane, whose header is h.
func readFrame(r io.Reader, h snapfile.Header) (*tile.Torus, error) {
	within := frameOf(h)
	if !frame.Fits(within) {
		return nil, fmt.Errorf("%w %dx%d: the snapshot is of the infinite plane, and too large for a torus; call snapshot.LoadPlane", tile.ErrSize, within.Width, within.Height)
	}
	p, _, err := snapfile.ReadPlane(r)
	if err != nil {
		return nil, err
	}
	grid, err := frame.ToGrid(p, within)
	return (*tile.Torus)(grid), err
}

func verifyPlane(r io.Reader) (Info, error) {
	p, h, err := snapfile.ReadPlane(r)
	if err != nil {
		return Info{}, err
	}
	h.Digest = frame.Digest(p, frameOf(h))
	return infoOf(h), nil
}

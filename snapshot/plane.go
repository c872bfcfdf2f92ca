package snapshot

import (
	"errors"
	"fmt"
	"os"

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
	if err != nil {
		return nil, nameOtherLoader(err)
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

// nameOtherLoader adds the way out to the error for a snapshot of the other kind.
func nameOtherLoader(err error) error {
	switch {
	case errors.Is(err, snapfile.ErrPlane):
		return fmt.Errorf("%w; call snapshot.LoadPlane", err)
	case errors.Is(err, snapfile.ErrTorus):
		return fmt.Errorf("%w; call snapshot.Load", err)
	}
	return err
}

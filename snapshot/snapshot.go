// Package snapshot stores a torus or a plane, with its rule, edges and generation,
// in one file.
//
// A snapshot is all that is needed to go on with a run, on any machine and in
// any later release. It is a zstd stream, which the stock zstd program turns
// into a PBM image of the cells; so they stay readable without lifebatch.
// Every byte is checked on reading, so damage is reported and never loaded.
//
// Rows are compressed and read on all cores, a few frames at a time, so
// neither direction needs much memory beyond the torus.
//
// Package pattern reads and writes the formats of other programs.
package snapshot

import (
	"fmt"
	"io"
	"os"

	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/tile"
)

// Extension is the usual end of a snapshot's name.
const Extension = snapfile.Extension

var (
	// ErrDamaged is matched by the error for bytes that are not a whole,
	// correct snapshot, such as a file of another format. A failure to read
	// them does not match it.
	ErrDamaged = snapfile.ErrDamaged

	// ErrNewer is matched by the error for a snapshot of a later format than
	// this release reads.
	ErrNewer = snapfile.ErrNewer
)

// Info describes a snapshot. For one of the plane, Edges is "plane", the size is 0,
// and Population is at most 2^63-1.
type Info struct {
	Width, Height int
	Rule          tile.Rule
	Generation    int64
	Population    int64
	Digest        string // as [tile.Torus.Digest] gives it
	Edges         string // as [tile.Torus.Edges] gives it, but empty for a plain torus
}

// Save writes a snapshot file. Whatever happens, even a power cut, the path
// holds either what it held before or the whole snapshot. Once Save has
// returned nil, the snapshot is on the disk.
func Save(path string, t *tile.Torus) error { return snapfile.Save(vfs.OS{}, path, t) }

// Load reads a snapshot file. A torus too large for memory is refused before
// it is allocated, with an error that matches [tile.ErrSize].
func Load(path string) (*tile.Torus, error) {
	var t *tile.Torus
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		t, err = Read(file)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, vfs.Cause(err))
	}
	return t, nil
}

// LoadNewest reads the newest good snapshot in the folder of a run of the
// lifebatch command, passing over any that are damaged. It changes nothing in
// the folder, and the run may be going on.
func LoadNewest(dir string) (*tile.Torus, error) {
	t, err := rundir.LoadNewest(vfs.OS{}, dir)
	return t, nameOtherLoader(err)
}

// Write writes a snapshot to a stream.
func Write(w io.Writer, t *tile.Torus) error { return snapfile.Write(w, t) }

// Read is [Load] for a stream, which must end where the snapshot does.
func Read(r io.Reader) (*tile.Torus, error) {
	t, err := snapfile.Read(onlySnapshot(r))
	return t, nameOtherLoader(err)
}

// ReadInfo reads and checks only the start of a snapshot.
func ReadInfo(r io.Reader) (Info, error) { return infoOf(snapfile.ReadHeader(onlySnapshot(r))) }

// Verify checks every byte of a snapshot, without holding the torus in memory.
func Verify(r io.Reader) (Info, error) { return infoOf(snapfile.Verify(onlySnapshot(r))) }

func infoOf(h snapfile.Header, err error) (Info, error) {
	if err != nil {
		return Info{}, err
	}
	info := Info{h.Width, h.Height, h.Rule, h.Generation, h.Population, h.Digest, golly.SuffixUnlessPlain(h.Topology, h.Width, h.Height)}
	if h.IsPlane() {
		info.Edges = golly.Plane
	}
	return info, nil
}

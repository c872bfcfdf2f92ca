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
	"bytes"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/lifebatch/lifebatch/internal/grid/frame"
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

// Info describes a snapshot. For one of the plane, Edges is "plane", the size and the
// digest are those of the torus that [Load] gives, and a number that is too large for
// its field is the largest that fits. If that torus is far beyond memory, the digest
// is that of [tile.Plane.Digest].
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
//
// A snapshot of the plane gives the rectangle that the lifebatch command reports for
// it. That is a plain torus, which wraps: to go on stepping the plane, call [LoadPlane].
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
	return rundir.LoadNewest(vfs.OS{}, dir, Load)
}

// Write writes a snapshot to a stream.
func Write(w io.Writer, t *tile.Torus) error { return snapfile.Write(w, t) }

// Read is [Load] for a stream, which must end where the snapshot does.
func Read(r io.Reader) (*tile.Torus, error) {
	h, whole, err := peek(r)
	switch {
	case err != nil:
		return nil, err
	case h.IsPlane():
		return readFrame(whole, h)
	}
	return snapfile.Read(whole)
}

// ReadInfo reads and checks only the start of a snapshot, unless it is of the plane,
// whose digest may need all of it.
func ReadInfo(r io.Reader) (Info, error) {
	h, whole, err := peek(r)
	switch {
	case err != nil:
		return Info{}, err
	case h.IsPlane() && frame.HasGridDigest(frameOf(h)):
		return verifyPlane(whole)
	}
	return infoOf(h), nil
}

// Verify checks every byte of a snapshot, without holding the torus in memory.
func Verify(r io.Reader) (Info, error) {
	h, whole, err := peek(r)
	if err == nil && h.IsPlane() {
		return verifyPlane(whole)
	} else if err == nil {
		h, err = snapfile.Verify(whole)
	}
	if err != nil {
		return Info{}, err
	}
	return infoOf(h), nil
}

// peek reads a snapshot's header, and returns a stream that still starts with it.
func peek(r io.Reader) (h snapfile.Header, whole io.Reader, err error) {
	var start bytes.Buffer
	r = onlySnapshot(r)
	h, err = snapfile.ReadHeader(io.TeeReader(r, &start))
	return h, io.MultiReader(&start, r), err
}

func infoOf(h snapfile.Header) Info {
	info := Info{h.Width, h.Height, h.Rule, h.Generation, h.Population, h.Digest, golly.SuffixUnlessPlain(h.Topology, h.Width, h.Height)}
	if h.IsPlane() {
		within := frameOf(h)
		info.Width, info.Height, info.Edges = int(min(within.Width, math.MaxInt)), int(min(within.Height, math.MaxInt)), golly.Plane
	}
	return info
}

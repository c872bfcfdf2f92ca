package snapfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/comm/commtest"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/internal/store/vfs/vfstest"
)

// An nfsClient is one machine's view of a file server. It widens every write to
// whole pages, up to the end of the file as it knows it, with zeros for the
// bytes that it has not written itself.
type nfsClient struct {
	vfs.FS
	pageSize int
}

func (c nfsClient) OpenFile(name string, flag int) (vfs.File, error) {
	file, err := c.FS.OpenFile(name, flag)
	return &nfsFile{File: file, pageSize: c.pageSize}, err
}

type nfsFile struct {
	vfs.File
	pageSize int
	cache    []byte
}

func (f *nfsFile) WriteAt(p []byte, offset int64) (int, error) {
	start, end := int(offset), int(offset)+len(p)
	f.cache = append(f.cache, make([]byte, max(0, end-len(f.cache)))...)
	copy(f.cache[start:], p)
	start, end = start/f.pageSize*f.pageSize, min((end/f.pageSize+1)*f.pageSize, len(f.cache))
	_, err := f.File.WriteAt(f.cache[start:end], int64(start))
	return len(p), err
}

func TestPartsSurviveWidenedWrites(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	lengths := []int64{0, 1, 700, pageSize - 1, pageSize, pageSize + 1, 2*pageSize + 99}
	for _, count := range []int{2, 2, 2, 3, 3, 3, 5, 5, 9, 9, 70} {
		offsets := []int64{0}
		for rank := range count {
			offsets = append(offsets, offsets[rank]+lengths[random.IntN(len(lengths))])
		}
		want, server := noise(random, int(offsets[count]), 1), holding(nil)
		commtest.Run(count, func(ranks comm.Comm) {
			file, _ := nfsClient{server, pageSize}.OpenFile(path, 0)
			start, end := offsets[ranks.Rank()], offsets[ranks.Rank()+1]
			err := writePart(file, ranks, start, func(w io.Writer) error {
				_, err := io.Copy(w, io.LimitReader(bytes.NewReader(want[start:]), end-start))
				return err
			})
			if err != nil {
				t.Error(err)
			}
		})
		if server.Files()[path] != string(want) {
			t.Errorf("parts at %v gave other bytes", offsets)
		}
	}
}

func TestSharedFilesAreSafeOnNFS(t *testing.T) {
	for _, c := range [][3]int{{67, 12, 4}, {1301, 1003, 3}, {4099, 700, 7}} {
		width, height, server := c[0], c[1], vfstest.New()
		commtest.Run(c[2], func(ranks comm.Comm) {
			client, torus := nfsClient{server, 4096}, soup(t, width, height, ranks)
			if err := errors.Join(Save(client, path, torus), SavePBM(client, "x.pbm", torus)); err != nil {
				t.Errorf("%v: %v", c, err)
			}
		})
		want := soup(t, width, height, comm.Solo{})
		if got, err := VerifyFile(server, path); err != nil || got != headerOf(want, 0) {
			t.Errorf("%v: the snapshot holds %+v, %v", c, got, err)
		}
		if server.Files()["x.pbm"] != string(image(want)) {
			t.Errorf("%v: the PBM differs", c)
		}
	}
}

// A lossyFS changes one byte of what is written, and reports success.
type lossyFS struct {
	vfs.FS
	at int64
}

func (l lossyFS) OpenFile(name string, flag int) (vfs.File, error) {
	file, err := l.FS.OpenFile(name, flag)
	return lossyFile{file, l.at}, err
}

type lossyFile struct {
	vfs.File
	at int64
}

func (f lossyFile) WriteAt(p []byte, offset int64) (int, error) {
	if offset <= f.at && f.at < offset+int64(len(p)) {
		p = bytes.Clone(p)
		p[f.at-offset] ^= 1
	}
	return f.File.WriteAt(p, offset)
}

func TestSharedSnapshotIsReadBack(t *testing.T) {
	for at := range int64(len(saved(t, 67, 12, 3))) {
		server := holding([]byte("the old file"))
		before := server.Files()
		commtest.Run(3, func(ranks comm.Comm) {
			err := Save(lossyFS{server, at}, path, soup(t, 67, 12, ranks))
			if !strings.Contains(fmt.Sprint(err), "read back") || errors.Is(err, ErrDamaged) {
				t.Errorf("with byte %d lost, rank %d got %v", at, ranks.Rank(), err)
			}
		})
		if !maps.Equal(server.Files(), before) {
			t.Fatalf("with byte %d lost, the folder changed", at)
		}
	}
}

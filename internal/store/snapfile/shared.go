package snapfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// writeShared is [atomicfile.Write] for ranks that share a file system. Each is
// given the same new file, to fill its own part. Once every part is on the
// disk, all call verify, if it is set, and an error keeps the old file. It is
// collective, and write is called on all ranks or on none.
func writeShared(fsys vfs.FS, ranks comm.Comm, path string, write func(io.WriterAt) error, verify func(draft string) error) error {
	d, err := createShared(fsys, ranks, path)
	if err != nil {
		return vfs.CannotWrite(path, err)
	}
	defer d.close()
	if err = write(d.file); err == nil {
		err = d.file.Sync()
	}
	if err = comm.FirstError(ranks, vfs.Cause(err)); err == nil && verify != nil {
		err = comm.FirstError(ranks, verify(d.name))
	}
	if err == nil {
		err = comm.OnFirstRank(ranks, func() error { return vfs.Cause(d.draft.Commit()) })
	}
	return vfs.CannotWrite(path, err)
}

// CheckShared is [atomicfile.Check] for a file that all ranks will write, and
// that is not a stream. It is collective.
func CheckShared(fsys vfs.FS, ranks comm.Comm, path string) error {
	d, err := createShared(fsys, ranks, path)
	if err == nil {
		d.close()
	}
	return exit.Unusable(vfs.CannotWrite(path, err))
}

// A sharedDraft is one rank's handle on a draft that rank 0 made.
type sharedDraft struct {
	draft *atomicfile.Draft // nil on the other ranks
	file  vfs.File
	name  string
}

func createShared(fsys vfs.FS, ranks comm.Comm, path string) (d sharedDraft, err error) {
	err = comm.OnFirstRank(ranks, func() (err error) {
		if d.draft, err = atomicfile.Create(fsys, path); err == nil {
			d.file, d.name = d.draft.File, d.draft.Name
		}
		return vfs.Cause(err)
	})
	if err != nil {
		return d, err
	}
	d.name = string(comm.Broadcast(ranks, []byte(d.name)))
	if d.draft == nil {
		if d.file, err = fsys.OpenFile(d.name, os.O_WRONLY); errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("rank %d does not see the folder; all ranks need one shared file system", ranks.Rank())
		}
	}
	if err = comm.FirstError(ranks, vfs.Cause(err)); err != nil {
		d.close()
	}
	return d, err
}

// close discards the draft, unless it was committed.
func (d sharedDraft) close() {
	if d.draft != nil {
		d.draft.Discard()
	} else if d.file != nil {
		_ = d.file.Close() // Sync has reported all that matters
	}
}

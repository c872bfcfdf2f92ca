// Package atomicfile writes files that appear whole or not at all, and that
// survive a crash once the call has returned.
//
// The bytes go to a hidden draft beside the file, which is synced and then
// renamed. A symbolic link is written through. A device or a pipe, such as
// /dev/null, cannot be replaced and is written directly.
package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// Write replaces the file at path with what write produces. The writer is not
// buffered. After an error the path holds the old file or the whole new one.
func Write(fsys vfs.FS, path string, write func(io.Writer) error) error {
	return WriteShared(fsys, comm.Solo{}, path, func(file vfs.File) error { return write(file) })
}

// WriteShared is [Write] for the ranks of a ring on a shared file system. Each
// is given the same new file, to fill its own part with WriteAt. It is
// collective, and write is called on all ranks or on none.
func WriteShared(fsys vfs.FS, ranks comm.Comm, path string, write func(vfs.File) error) error {
	d, err := openShared(fsys, ranks, path)
	if err != nil {
		return cannotWrite(path, err)
	}
	if err = comm.FirstError(ranks, d.close(vfs.Cause(write(d.file)))); err == nil {
		err = comm.OnFirstRank(ranks, d.commit)
	}
	if err != nil && ranks.Rank() == 0 {
		d.discard()
	}
	return cannotWrite(path, err)
}

// openShared makes a draft on rank 0, and opens it on the others.
func openShared(fsys vfs.FS, ranks comm.Comm, path string) (*draft, error) {
	d := &draft{fsys: fsys}
	if err := comm.OnFirstRank(ranks, func() error { return d.create(path) }); err != nil {
		return nil, err
	}
	d.name = string(comm.Broadcast(ranks, []byte(d.name)))
	d.target = string(comm.Broadcast(ranks, []byte(d.target)))
	var err error
	if ranks.Rank() != 0 {
		if err = d.open(os.O_WRONLY); errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("rank %d does not see the folder; all ranks need one shared file system", ranks.Rank())
		}
	}
	if err = comm.FirstError(ranks, err); err != nil {
		if d.file != nil {
			d.file.Close()
		}
		if ranks.Rank() == 0 {
			d.discard()
		}
		return nil, err
	}
	return d, nil
}

// Check reports whether [Write] could make the file, and leaves nothing
// behind. The error matches [exit.ErrInput], unless the disk is at fault.
func Check(fsys vfs.FS, path string) error { return CheckShared(fsys, comm.Solo{}, path) }

// CheckShared is [Check] for [WriteShared]. It is collective.
func CheckShared(fsys vfs.FS, ranks comm.Comm, path string) error {
	// Opening a pipe would wait for its reader, and closing it would end the stream.
	if info, err := fsys.Stat(path); comm.Any(ranks, err == nil && IsStream(info)) {
		return nil
	}
	d, err := openShared(fsys, ranks, path)
	if err == nil {
		err = comm.FirstError(ranks, d.file.Close())
		if ranks.Rank() == 0 {
			d.discard()
		}
	}
	return exit.Unusable(cannotWrite(path, err))
}

// IsStream reports whether a file is a device, a pipe or the like, which can
// only be written in order.
func IsStream(info fs.FileInfo) bool { return !info.Mode().IsRegular() && !info.IsDir() }

func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", cmp.Or(path, `""`), err)
}

// Package atomicfile writes files that appear whole or not at all, and that
// survive a crash once the call has returned.
//
// The bytes go to a hidden draft beside the file, which is synced and then
// renamed. A symbolic link is written through. A device or a pipe, such as
// /dev/null, cannot be replaced and is written directly.
package atomicfile

import (
	"io"
	"io/fs"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// Write replaces the file at path with what write produces. The writer is not
// buffered. After an error the path holds the old file or the whole new one.
func Write(fsys vfs.FS, path string, write func(io.Writer) error) error {
	d, err := Create(fsys, path)
	if err != nil {
		return vfs.CannotWrite(path, err)
	}
	defer d.Discard()
	if err = write(d.File); err == nil {
		err = d.Commit()
	}
	return vfs.CannotWrite(path, err)
}

// Check reports whether [Write] could make the file, and leaves nothing
// behind. The error matches [exit.ErrInput], unless the disk is at fault.
func Check(fsys vfs.FS, path string) error {
	// Opening a pipe would wait for its reader, and closing it would end the stream.
	if info, err := fsys.Stat(path); err == nil && IsStream(info) {
		return nil
	}
	d, err := Create(fsys, path)
	if err == nil {
		d.Discard()
	}
	return exit.Unusable(vfs.CannotWrite(path, err))
}

// IsStream reports whether a file is a device, a pipe or the like, which can
// only be written in order.
func IsStream(info fs.FileInfo) bool { return !info.Mode().IsRegular() && !info.IsDir() }

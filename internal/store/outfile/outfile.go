// Package outfile decides whether a command may write to a path, and how. Every
// output of every command goes through it.
//
// An output is either a file, which is replaced whole or is continued under a
// lock, or a stream, which is written in order and never emptied. The streams
// are "-", any name for an open descriptor, such as /dev/stdout or /dev/fd/3,
// and devices and pipes.
package outfile

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/lifebatch/lifebatch/internal/base/unblock"
	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// Standard is the path of standard output.
const Standard = "-"

const stdoutDescriptor = 1

// A Dest is where an output goes.
type Dest struct {
	Path string

	fsys       vfs.FS
	stdout     io.Writer
	stream     bool
	descriptor int // of this process, that Path names; or -1
}

// New finds out what path names. It opens nothing.
func New(fsys vfs.FS, stdout io.Writer, path string) Dest {
	d := Dest{Path: path, fsys: fsys, stdout: stdout, stream: true, descriptor: -1}
	if path == Standard {
		d.descriptor = stdoutDescriptor
		return d
	}
	for name := range vfs.Links(fsys, path) {
		if number, own, ok := parseDescriptor(name); ok {
			if own {
				d.descriptor = number
			}
			return d
		}
	}
	info, err := fsys.Stat(path)
	d.stream = err == nil && atomicfile.IsStream(info)
	return d
}

// IsStream reports whether the output can only be written in order.
func (d Dest) IsStream() bool { return d.stream }

// IsDescriptor reports whether the output is "-", or acts as it does.
func (d Dest) IsDescriptor() bool { return d.stream && d.descriptor >= 0 }

// IsStdout reports whether the output takes standard output, so that a
// command's summary has to go elsewhere.
func (d Dest) IsStdout() bool { return d.descriptor == stdoutDescriptor }

// IsTerminal reports whether the output is a descriptor that a person is watching.
func (d Dest) IsTerminal() bool {
	if file, ok := d.stdout.(*os.File); d.IsStdout() {
		return ok && term.IsTerminal(int(file.Fd()))
	}
	return d.IsDescriptor() && term.IsTerminal(d.descriptor)
}

// String names the output in a message.
func (d Dest) String() string {
	if d.IsStdout() {
		return "standard output"
	}
	return d.Path
}

// Write writes the whole output. A file appears whole or not at all. Once ctx
// has ended, a stream that no one reads is given up.
func (d Dest) Write(ctx context.Context, write func(io.Writer) error) error {
	if !d.stream {
		return atomicfile.Write(d.fsys, d.Path, write)
	}
	stream := d.OpenStream(ctx)
	buffered := bufio.NewWriterSize(stream, 64<<10)
	return vfs.CannotWrite(d.String(), cmp.Or(write(buffered), buffered.Flush(), stream.Close()))
}

// OpenStream opens an output that is a stream, in the manner of package
// [unblock]. Close reports whether all of it was delivered.
func (d Dest) OpenStream(ctx context.Context) io.WriteCloser {
	if d.IsStdout() {
		return unblock.NewWriter(ctx, d.stdout)
	}
	return unblock.Open(ctx, func() (io.WriteCloser, error) {
		if d.IsDescriptor() {
			return duplicate(d.descriptor)
		}
		if info, err := d.fsys.Stat(d.Path); err == nil && info.Mode().IsRegular() {
			return d.fsys.OpenFile(d.Path, os.O_WRONLY|os.O_APPEND) // another process's descriptor
		}
		return d.fsys.OpenFile(d.Path, os.O_WRONLY)
	})
}

// OpenLocked opens a file that is to be written in place, and makes it if need
// be. Until it is closed no other command will write it, unless the file system
// has no locks.
func OpenLocked(fsys vfs.FS, path string) (file vfs.File, locked bool, err error) {
	if file, err = fsys.OpenFile(path, os.O_RDWR|os.O_CREATE); err != nil {
		return nil, false, vfs.CannotWrite(path, err)
	}
	if err = file.TryLock(vfs.Exclusive); errors.Is(err, vfs.ErrLocked) {
		file.Close()
		return nil, false, inUse(path)
	}
	return file, err == nil, nil
}

// WarnUncompressed is for an output that is never compressed. It warns if the
// name says otherwise.
func (d Dest) WarnUncompressed(notef func(format string, args ...any)) {
	extension := strings.ToLower(filepath.Ext(d.Path))
	if slices.Contains([]string{".gz", ".zst", ".bz2", ".xz", ".lz4", ".zip"}, extension) {
		notef("warning: %s will not be compressed, despite its name; leave out the %s, and compress it afterwards", d.Path, extension)
	}
}

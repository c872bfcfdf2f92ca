package outfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/sweepdir"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// A Claim is the sole right to start or continue the CSV of a sweep or a search.
type Claim struct {
	// Begun says whether the CSV has any content. If so, it has a record too.
	Begun bool

	command sweepdir.Command
	path    string
	lock    io.Closer // nil if the file system has no locks
}

// NewClaim makes the folder beside a CSV if need be, and locks it. It changes nothing
// in a file that it refuses. Warn may be nil.
func NewClaim(fsys vfs.FS, command sweepdir.Command, path string, warn func(format string, args ...any)) (*Claim, error) {
	c := &Claim{command: command, path: path}
	if err := c.takeLock(fsys); err != nil {
		return nil, err
	}
	atomicfile.RemoveDrafts(fsys, command.Dir(path), func(name string) bool { return name == command.RecordName() })
	// Only under the lock does the answer stay true.
	if err := c.look(fsys); err != nil {
		c.Close()
		return nil, err
	}
	if c.lock == nil && warn != nil {
		warn("warning: the file system of %s has no locks; take care to start only one %s there", path, command)
	}
	return c, nil
}

func (c *Claim) look(fsys vfs.FS) error {
	info, err := fsys.Stat(c.path)
	switch c.Begun = err == nil && info.Size() > 0; {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return exit.Unusable(fmt.Errorf("cannot write %s: %w", c.path, vfs.Cause(err)))
	case !info.Mode().IsRegular():
		return exit.Inputf("cannot write %s: it is not a plain file; name one, or - for standard output", c.path)
	}
	return nil
}

func (c *Claim) takeLock(fsys vfs.FS) error {
	err := c.look(fsys)
	if err != nil {
		return err
	}
	if !c.Begun {
		err = New(fsys, nil, c.path).Check(Use{})
	} else if _, missing := fsys.Stat(c.command.Record(c.path)); errors.Is(missing, fs.ErrNotExist) {
		err = c.Refuse("already exists, and has no %s beside it to show that it is this %s's", c.command.Dir(filepath.Base(c.path)), c.command)
	}
	if err != nil {
		return err
	}
	if err = fsys.Mkdir(c.command.Dir(c.path)); err == nil || errors.Is(err, fs.ErrExist) {
		c.lock, err = fsys.Lock(c.command.Lock(c.path))
	}
	switch {
	case errors.Is(err, vfs.ErrLocked):
		return exit.Inputf("another %s is writing %s; wait for it, or choose another file", c.command, c.path)
	case err != nil && !vfs.HasNoLocks(err):
		return exit.Unusable(fmt.Errorf("cannot write %s: %w", c.command.Dir(c.path), vfs.Cause(err)))
	}
	return nil
}

// Refuse returns the error for a CSV that cannot be continued. The reason follows its name.
func (c *Claim) Refuse(format string, args ...any) error {
	return exit.Inputf("%s %s; choose another file, or delete this one to start again", c.path, fmt.Sprintf(format, args...))
}

// Close gives up the lock.
func (c *Claim) Close() error {
	if c.lock == nil {
		return nil
	}
	return c.lock.Close()
}

package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// A Tracker is a file system that knows which drafts the process has made, so
// that it can remove them if it has to quit at once.
type Tracker struct {
	vfs.FS

	mu       sync.Mutex
	drafts   map[string]bool
	quitting bool
}

// NewTracker wraps a file system.
func NewTracker(fsys vfs.FS) *Tracker { return &Tracker{FS: fsys, drafts: map[string]bool{}} }

func (t *Tracker) OpenFile(name string, flag int) (vfs.File, error) {
	if _, isDraft := DraftOf(filepath.Base(name)); !isDraft || flag&os.O_EXCL == 0 {
		return t.FS.OpenFile(name, flag)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.quitting {
		return nil, errors.New("the program is quitting")
	}
	file, err := t.FS.OpenFile(name, flag)
	if err == nil {
		t.drafts[name] = true
	}
	return file, err
}

func (t *Tracker) Rename(from, to string) error { return t.forget(from, t.FS.Rename(from, to)) }
func (t *Tracker) Remove(name string) error     { return t.forget(name, t.FS.Remove(name)) }

// forget drops a name, unless the call that took it away has failed.
func (t *Tracker) forget(name string, err error) error {
	if err == nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.drafts, name)
	}
	return err
}

// Quit removes the drafts, and refuses new ones. It may be called while they
// are being written.
func (t *Tracker) Quit() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.quitting = true
	for name := range t.drafts {
		_ = t.FS.Remove(name) // at worst it stays until the next writer comes
	}
}

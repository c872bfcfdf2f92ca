package frames

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// files are a file for each frame. Each appears whole, but is synced only when a
// snapshot is about to rely on it: that takes far longer than writing it.
type files struct {
	*series
	*numbering

	stale    []int64 // the run's own, from after its snapshot
	unsynced []int64
	written  int64 // the generation up to which there are files
}

func (f *files) folder() string { return cmp.Or(f.dir, ".") }

// check sorts out the files that are there already.
func (f *files) check(run Run) error {
	names, err := f.fsys.List(f.folder())
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", f.folder(), vfs.Cause(err))
	}
	var earlier, strangers uint64
	for _, name := range names {
		generation, ok := f.generationOf(name)
		if !ok {
			continue
		}
		isOwn := run.Earlier != nil && run.Earlier.mayHaveWritten(f.schedule, generation)
		isDue := run.Now <= generation && generation <= run.Plan.Target() && (f.has(generation) || generation == run.Plan.Target() || run.isOpenEnded())
		switch {
		case generation < run.Now && f.has(generation):
			earlier++
			continue
		case isOwn && generation == run.Now && (f.has(generation) || run.IsDone): // it is replaced
		case isOwn:
			f.stale = append(f.stale, generation)
		case isDue:
			err = f.checkReplaceable(run, f.path(generation))
		default:
			strangers++
			continue
		}
		// The error for an input or another's file comes first, since --force would not help.
		if err = cmp.Or(f.dest(f.path(generation)).CheckSpared(f.use), err); err != nil {
			return err
		}
	}
	if wanted := f.countThrough(run.Now - 1); earlier < wanted {
		f.notef("warning: %d of the %d frames before generation %d are missing from %s, and are not computed again", wanted-earlier, wanted, run.Now, f.Path)
	}
	if strangers > 0 {
		f.notef("warning: %s also matches files that are not of this run (%d); they are left as they are", f.Path, strangers)
	}
	return nil
}

func (f *files) open(_ context.Context, run Run) (through int64, err error) {
	atomicfile.RemoveDrafts(f.fsys, f.folder(), func(name string) bool {
		_, ok := f.generationOf(name)
		return ok
	})
	for _, generation := range f.stale {
		if err := f.remove(generation); err != nil {
			return 0, err
		}
	}
	// The settings are about to forget that those were the run's.
	if f.stale, f.written = nil, run.Now; run.Earlier != nil {
		err = f.sync()
	}
	return run.Now - 1, err
}

func (f *files) remove(generation int64) error {
	if err := f.fsys.Remove(f.path(generation)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot remove %s: %w", f.path(generation), vfs.Cause(err))
	}
	return nil
}

func (f *files) add(generation int64, grid gridfile.Grid) error {
	path := f.path(generation)
	draft, err := atomicfile.Create(f.fsys, path)
	if err != nil {
		return vfs.CannotWrite(path, err)
	}
	defer draft.Discard()
	if err = f.encoder.Encode(draft.File, grid); err == nil {
		err = draft.Publish()
	}
	if err != nil {
		return vfs.CannotWrite(path, err)
	}
	const mostUnsynced = 1 << 16
	if f.unsynced, f.written = append(f.unsynced, generation), generation; len(f.unsynced) == mostUnsynced {
		return f.sync()
	}
	return nil
}

func (f *files) flush() error { return nil }

// sync asks for many files at once, so that the disk can commit them together.
func (f *files) sync() error {
	var syncs errgroup.Group
	syncs.SetLimit(32)
	for _, generation := range f.unsynced {
		syncs.Go(func() error { return vfs.CannotWrite(f.path(generation), f.syncFile(f.path(generation))) })
	}
	err := syncs.Wait()
	f.unsynced = f.unsynced[:0]
	return cmp.Or(err, vfs.CannotWrite(f.Path, f.fsys.SyncDir(f.folder())))
}

// syncFile lets users move frames away as they come.
func (f *files) syncFile(path string) error {
	if f.dest(path).IsStream() {
		return nil
	}
	file, err := f.fsys.OpenFile(path, os.O_WRONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return cmp.Or(file.Sync(), file.Close())
}

func (f *files) takeBack(through int64) error {
	f.unsynced = slices.DeleteFunc(f.unsynced, func(generation int64) bool { return generation > through })
	// A resumed search may go back to before this command's frames.
	for g := f.next(through); g != Never && g <= f.written; g = f.next(g) {
		if err := f.remove(g); err != nil {
			return err
		}
	}
	return nil
}

func (f *files) close() error { return nil }

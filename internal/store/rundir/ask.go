package rundir

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// AskForSnapshot has the run that is going on in a folder save, and waits until the
// snapshot is on the disk. Each status that it sees meanwhile goes to waiting. If the
// run ends first, its last snapshot serves.
func AskForSnapshot(ctx context.Context, fsys vfs.FS, dir string, waiting func(Status)) (Snapshot, error) {
	o := observer{fsys: fsys, dir: dir}
	if err := o.awaitBeat(ctx); errors.Is(err, ErrNotRunning) {
		return Snapshot{}, exit.Inputf("%w in %s, so there is nothing to save", err, dir)
	} else if errors.Is(err, ErrSilent) {
		return Snapshot{}, exit.Inputf("%w in %s: its run %w; it was killed or suspended, or the folder is a copy", ErrNotRunning, dir, err)
	} else if err != nil {
		return Snapshot{}, err
	}

	first, path := o.status, filepath.Join(dir, requestName)
	own := request{first.Session, first.Asked + 1}
	defer removeMessage(fsys, path)
	for o.status.Answer.Number < own.Number {
		// Someone else who asks may overwrite or remove a request, so it is repeated.
		if o.status.Asked < own.Number {
			if err := writeMessage(fsys, path, own); err != nil {
				return Snapshot{}, exit.Unusable(fmt.Errorf("cannot ask the run for a snapshot: %w", vfs.CannotWrite(path, err)))
			}
		}
		waiting(o.status)
		switch err := o.awaitBeat(ctx); {
		case errors.Is(err, ErrNotRunning):
			return lastSnapshot(fsys, dir, first)
		case errors.Is(err, ErrSilent):
			return Snapshot{}, fmt.Errorf("the run in %s died or was suspended before it had saved: it %w", dir, err)
		case err != nil:
			return Snapshot{}, err
		case o.status.Session != first.Session:
			// A requeued job has taken the folder over, and can be asked in turn.
			first, own = o.status, request{o.status.Session, o.status.Asked + 1}
		}
	}
	reply := o.status.Answer
	if reply.Error != "" {
		return Snapshot{}, fmt.Errorf("the run in %s goes on, but could not save generation %d: %s", dir, reply.Generation, reply.Error)
	}
	return snapshotAt(dir, reply.Generation), nil
}

// lastSnapshot returns that of a run which has ended, unless it is from before a status.
func lastSnapshot(fsys vfs.FS, dir string, asked Status) (Snapshot, error) {
	refresh(fsys, dir)
	kept, err := Kept(fsys, dir, func(string, ...any) {})
	if err != nil {
		return Snapshot{}, fmt.Errorf("the run in %s ended without saving", dir)
	}
	last := kept[len(kept)-1].Snapshot
	settings, err := ReadSettings(fsys, dir)
	wentBack := err == nil && settings.Verdict != nil && settings.Verdict.Generation == last.Generation // to where it settled
	if asked.Generation != nil && last.Generation < *asked.Generation && !wentBack {
		return Snapshot{}, fmt.Errorf("the run in %s ended without saving; its newest snapshot is of generation %d", dir, last.Generation)
	}
	return last, nil
}

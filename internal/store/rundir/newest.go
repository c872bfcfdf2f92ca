package rundir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"syscall"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/tile"
)

// A Notef tells the user something, on a line of its own.
type Notef func(format string, args ...any)

// ErrNoSnapshot is matched by the error for a run that has yet to save.
var ErrNoSnapshot = exit.Input(errors.New("has saved no snapshot yet"))

// errForeign marks a file that has a snapshot's name, but is not the run's own.
var errForeign = exit.Input(errors.New("is not this run's snapshot of that generation"))

// LoadNewest is [Newest] for loading the snapshot, in one process and without notes.
// One of the plane is left to loadPlane.
func LoadNewest(fsys vfs.FS, dir string, loadPlane func(path string) (*tile.Torus, error)) (t *tile.Torus, err error) {
	_, err = Newest(fsys, dir, comm.Solo{}, func(string, ...any) {}, func(s Snapshot) error {
		h, err := snapfile.Peek(fsys, s.Path)
		if err == nil && h.IsPlane() {
			t, err = loadPlane(s.Path)
			return err
		}
		// One torus serves every try, so that falling back needs no more memory.
		if err == nil && (t == nil || t.Width() != h.Width || t.Height() != h.Height) {
			t, err = tile.New(h.Width, h.Height)
		}
		if err != nil {
			return err
		}
		return snapfile.Restore(fsys, s.Path, t)
	})
	if err != nil {
		return nil, err
	}
	return t, nil
}

// LoadNewestPlane is [LoadNewest] for a run on the plane.
func LoadNewestPlane(fsys vfs.FS, dir string) (p plane.Plane, err error) {
	_, err = Newest(fsys, dir, comm.Solo{}, func(string, ...any) {}, func(s Snapshot) (err error) {
		p, _, err = snapfile.LoadPlane(fsys, s.Path)
		return err
	})
	return p, err
}

// Newest calls read on a run's snapshots, from the newest down, for as long as
// it finds them damaged, and returns the one that it accepted. It takes no
// lock and changes nothing, so the run may be going on. It is collective.
func Newest(fsys vfs.FS, dir string, ranks comm.Comm, notef Notef, read func(Snapshot) error) (Snapshot, error) {
	// The snapshots are of use even if their settings are missing or damaged. But
	// a failing disk must not let another run's snapshot pass for this one's.
	settings, err := fromFirstRank(ranks, func() (*Settings, error) { return ReadSettings(fsys, dir) })
	if errors.Is(err, syscall.EIO) {
		return Snapshot{}, err
	}
	v := view{fsys, dir, ranks, settings}
	for tries := 1; ; tries++ {
		anyDamaged := false
		s, err := v.newest(notef, read, func(_ Snapshot, damage error) error {
			anyDamaged = true
			notef("%v; trying the one before", damage)
			return nil
		})
		// A run that is going on may prune a snapshot between listing and reading.
		const maxTries = 20
		if comm.Any(ranks, errors.Is(err, fs.ErrNotExist)) && tries < maxTries {
			continue
		}
		switch {
		case err != nil || s.Path != "":
			return s, err
		case anyDamaged || settings != nil && settings.Saved:
			return s, noneLeft(dir)
		case settings != nil:
			return s, fmt.Errorf("the run in %s %w; if it is running, ask for one with: lifebatch save %[1]s", dir, ErrNoSnapshot)
		}
		return s, fmt.Errorf("%s %w", dir, ErrNoRun)
	}
}

func noneLeft(dir string) error {
	return exit.Mark(exit.ErrDamaged, fmt.Errorf("the run in %s has no good snapshot left; restore one from a copy, or start again in another folder", dir))
}

// A view is a folder as all ranks see it together.
type view struct {
	fsys     vfs.FS
	dir      string
	ranks    comm.Comm
	settings *Settings // nil if there are none
}

// newest returns the zero Snapshot if read accepts none. It is collective.
func (v view) newest(notef Notef, read func(Snapshot) error, onDamage func(Snapshot, error) error) (Snapshot, error) {
	snapshots, err := v.snapshots()
	if err != nil {
		return Snapshot{}, err
	}
	for _, s := range slices.Backward(snapshots) {
		foreign, err := fromFirstRank(v.ranks, func() (bool, error) {
			if err := v.identify(s); !errors.Is(err, errForeign) {
				return false, err
			}
			notef("%s %v, and is left alone", s.Path, errForeign)
			return true, nil
		})
		if foreign {
			continue
		}
		if err == nil {
			err = read(s)
		}
		if !errors.Is(err, exit.ErrDamaged) {
			return s, err
		}
		if err := onDamage(s, err); err != nil {
			return Snapshot{}, err
		}
	}
	return Snapshot{}, nil
}

func (v view) snapshots() ([]Snapshot, error) {
	generations, err := fromFirstRank(v.ranks, func() (generations []int64, err error) {
		listing, err := List(v.fsys, v.dir)
		for _, s := range listing.Snapshots {
			generations = append(generations, s.Generation)
		}
		return generations, err
	})
	snapshots := make([]Snapshot, len(generations))
	for i, generation := range generations {
		snapshots[i] = snapshotAt(v.dir, generation)
	}
	return snapshots, err
}

// identify returns nil if a snapshot's header shows that it is the run's own.
func (v view) identify(s Snapshot) error {
	h, err := snapfile.Peek(v.fsys, s.Path)
	if err == nil && (h.Generation != s.Generation || v.settings != nil && h.Run != v.settings.Origin.RunID()) {
		return fmt.Errorf("%s %w", s.Path, errForeign)
	}
	return err
}

// fromFirstRank gives every rank what get returns on rank 0. It is collective.
func fromFirstRank[T any](ranks comm.Comm, get func() (T, error)) (value T, err error) {
	if ranks.Size() == 1 {
		return get()
	}
	var message []byte
	err = comm.OnFirstRank(ranks, func() error {
		value, err := get()
		if err == nil {
			message, err = json.Marshal(value)
		}
		return err
	})
	if err == nil {
		err = json.Unmarshal(comm.Broadcast(ranks, message), &value)
	}
	return value, err
}

package search

import (
	"cmp"
	"time"

	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/outfile"
	"github.com/lifebatch/lifebatch/internal/store/sweepdir"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// A store keeps the whole search's tally, and saves it.
type store struct {
	plan  Plan
	total tally

	fsys     vfs.FS
	path     string
	claim    *outfile.Claim // nil if nothing is stored
	unsaved  bool
	interval time.Duration
	saveAt   time.Time
	err      error // of a save; no more are tried
}

// open starts or continues the CSV. It changes nothing in a file that it refuses.
func (s *store) open(job Job) (err error) {
	if job.Path == "" {
		return nil
	}
	s.fsys, s.path, s.interval = job.FS, job.Path, job.pace.save
	if s.claim, err = outfile.NewClaim(s.fsys, sweepdir.Search, s.path, job.Note); err != nil {
		return err
	}
	if s.claim.Begun {
		err = s.readRecord()
	} else {
		// This makes the folder durable, and the deletion of any older CSV.
		err = vfs.CannotWrite(s.path, s.fsys.SyncDir(vfs.Dir(s.path)))
	}
	if err == nil {
		atomicfile.RemoveAbandoned(s.fsys, s.path)
		s.unsaved = true // a crash may have left the CSV behind the record
		err = s.save()
	}
	if err != nil {
		s.claim.Close()
	}
	return err
}

func (s *store) enter(found *tally) {
	s.total.merge(found)
	s.unsaved = s.unsaved || len(found.Done) > 0
}

func (s *store) saveIfDue() error {
	if time.Now().Before(s.saveAt) {
		return s.err
	}
	return s.save()
}

// save replaces the record, and then the CSV, which is only a view of it.
func (s *store) save() error {
	if s.claim == nil || !s.unsaved || s.err != nil {
		return s.err
	}
	began := time.Now()
	if s.err = s.writeRecord(); s.err == nil {
		s.err = atomicfile.Write(s.fsys, s.path, s.total.summary(s.plan).WriteCSV)
	}
	// With very many kinds, or a slow disk, saves are spaced out.
	const spacing, longest = 20, 600 // times a save, and times the usual interval
	s.unsaved, s.saveAt = false, began.Add(max(s.interval, min(spacing*time.Since(began), longest*s.interval)))
	return s.err
}

func (s *store) close() error {
	if s.claim == nil {
		return nil
	}
	return cmp.Or(s.save(), vfs.CannotWrite(s.path, s.claim.Close()))
}

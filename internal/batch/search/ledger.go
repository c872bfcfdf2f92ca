package search

import (
	"cmp"
	"time"

	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/outfile"
	"github.com/lifebatch/lifebatch/internal/store/sweepdir"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// A ledger keeps the whole search's tally, and saves it.
type ledger struct {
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
func (l *ledger) open(job Job) (err error) {
	if job.Path == "" {
		return nil
	}
	l.fsys, l.path, l.interval = job.FS, job.Path, job.pace.save
	if l.claim, err = outfile.NewClaim(l.fsys, sweepdir.Search, l.path, job.Note); err != nil {
		return err
	}
	if l.claim.Begun {
		err = l.readRecord()
	} else {
		// This makes the folder durable, and the deletion of any older CSV.
		err = vfs.CannotWrite(l.path, l.fsys.SyncDir(vfs.Dir(l.path)))
	}
	if err == nil {
		atomicfile.RemoveAbandoned(l.fsys, l.path)
		l.unsaved = true // a crash may have left the CSV behind the record
		err = l.save()
	}
	if err != nil {
		l.claim.Close()
	}
	return err
}

func (l *ledger) enter(found *tally) {
	l.total.merge(found)
	l.unsaved = l.unsaved || len(found.Done) > 0
}

func (l *ledger) saveIfDue() error {
	if time.Now().Before(l.saveAt) {
		return l.err
	}
	return l.save()
}

// save replaces the record, and then the CSV, which is only a view of it.
func (l *ledger) save() error {
	if l.claim == nil || !l.unsaved || l.err != nil {
		return l.err
	}
	began := time.Now()
	if l.err = l.writeRecord(); l.err == nil {
		l.err = atomicfile.Write(l.fsys, l.path, l.total.summary(l.plan).WriteCSV)
	}
	// With very many kinds, or a slow disk, saves are spaced out.
	const spacing, longest = 20, 600 // times a save, and times the usual interval
	l.unsaved, l.saveAt = false, began.Add(max(l.interval, min(spacing*time.Since(began), longest*l.interval)))
	return l.err
}

func (l *ledger) close() error {
	if l.claim == nil {
		return nil
	}
	return cmp.Or(l.save(), vfs.CannotWrite(l.path, l.claim.Close()))
}

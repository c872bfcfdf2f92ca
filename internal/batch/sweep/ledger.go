package sweep

import (
	"cmp"
	"io"
	"slices"
	"time"

	"github.com/lifebatch/lifebatch/internal/store/sweepdir"
)

// A store is where a sweep's rows go.
type store interface {
	// Write appends whole rows.
	io.Writer
	// save makes the rows durable, along with results that must wait for earlier ones.
	save(ahead []result) error
	close() error
}

// A stream is a store that cannot be continued.
type stream struct{ io.Writer }

func (stream) save([]result) error { return nil }
func (stream) close() error        { return nil }

// A ledger takes results in any order, and writes rows in the plan's.
type ledger struct {
	order   *order
	store   store
	rows    int64    // in the store
	tally   *tally   // nil if no census is wanted
	journal *journal // nil if no statistics are
	written int64    // the soups before this index have their rows, and are in the tally and the journal
	ahead   []result // finished, but behind one that is not; sorted
	summary Summary
	text    []byte
	err     error // after a failed write, nothing more may be appended

	unsaved      bool
	nextSave     time.Time
	saveInterval time.Duration
}

// open starts the outputs, or continues each from where it had come to.
func (l *ledger) open(job Job) (err error) {
	l.saveInterval = job.pace.save
	if job.Census {
		l.tally = new(tally)
	}
	if job.Stats != nil {
		l.journal = newJournal(l.order, job.Stats.Spacing)
	}
	l.summary.listed = l.order.ListedColumns()
	if job.Stream != nil {
		l.store = stream{job.Stream}
		if _, err := io.WriteString(job.Stream, l.order.header()); err != nil || l.journal == nil {
			return err
		}
		return l.journal.openTemporary()
	}
	file, err := openFile(job.FS, job.Path, l.order, l.count, job.Note)
	if err != nil {
		return err
	}
	l.store, l.written, l.ahead = file, l.rows, slices.Clone(file.record.Ahead)
	if job.Census {
		l.tally = cmp.Or(file.record.Census, l.tally)
		file.record.Census, l.written = l.tally, min(l.written, l.tally.Soups)
		l.forget(func(r result) bool { return r.Objects == "" })
	}
	if l.journal != nil {
		alike, err := l.journal.open(job.FS, sweepdir.Stats(job.Path), file.record.Stats)
		if err != nil {
			return cmp.Or(err, l.close())
		}
		file.record.Stats, l.written = l.journal.statsState, min(l.written, l.journal.Soups)
		l.forget(func(r result) bool { return !alike || !l.journal.canAdd(r) })
	}
	l.forget(func(r result) bool { return r.Index < l.written })
	return nil
}

func (l *ledger) forget(useless func(result) bool) { l.ahead = slices.DeleteFunc(l.ahead, useless) }

// count takes note of the next row.
func (l *ledger) count(soup Soup, outcome Outcome) {
	l.summary.Add(soup.Class, outcome)
	l.rows++
}

// enter takes each rank's message of results.
func (l *ledger) enter(messages [][]byte) error {
	if l.err != nil {
		return l.err
	}
	waiting := len(l.ahead)
	for _, message := range messages {
		l.ahead = appendDecoded(l.ahead, message)
	}
	if len(l.ahead) > waiting {
		l.unsaved = true
		slices.SortFunc(l.ahead, func(a, b result) int { return cmp.Compare(a.Index, b.Index) })
	}

	ready := 0
	for l.text = l.text[:0]; ready < len(l.ahead) && l.ahead[ready].Index == l.written; ready++ {
		if soup, outcome := l.order.soup(l.written), l.ahead[ready].Outcome; l.written == l.rows {
			l.text = appendRow(l.text, soup, outcome)
			l.count(soup, outcome)
		}
		if l.written++; l.tally != nil {
			l.tally.add(l.order, l.ahead[ready])
		}
		if l.journal != nil {
			l.journal.add(l.ahead[ready])
		}
	}
	if ready > 0 {
		l.ahead, l.unsaved = slices.Delete(l.ahead, 0, ready), true
		if _, l.err = l.store.Write(l.text); l.err == nil && l.journal != nil {
			l.err = l.journal.flush()
		}
	}
	if !time.Now().Before(l.nextSave) {
		l.save()
	}
	return l.err
}

func (l *ledger) save() {
	if !l.unsaved || l.err != nil {
		return
	}
	began := time.Now()
	if l.journal != nil {
		l.err = l.journal.sync()
	}
	if l.unsaved = false; l.err == nil {
		l.err = l.store.save(l.ahead)
	}
	// Saving rewrites the whole record, so it is done less often if that is slow.
	const slowSave = 200 * time.Millisecond
	l.nextSave = time.Now().Add(l.saveInterval * (1 + time.Since(began)/slowSave))
}

func (l *ledger) isComplete() bool { return l.err == nil && l.written == l.order.total }

func (l *ledger) close() error {
	if l.save(); l.journal != nil {
		l.err = cmp.Or(l.err, l.journal.close())
	}
	return cmp.Or(l.err, l.store.close())
}

func (l *ledger) progress() Progress {
	done := l.written + int64(len(l.ahead))
	return Progress{Done: done, Total: l.order.total, Share: l.order.share(done)}
}

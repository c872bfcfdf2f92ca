package sweep

import (
	"cmp"
	"io"
	"slices"
	"time"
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
	written int64    // the soups before this index have their rows, and are in the tally
	ahead   []result // finished, but behind one that is not; sorted
	summary Summary
	text    []byte
	err     error // after a failed write, nothing more may be appended

	unsaved      bool
	savedAt      time.Time
	saveInterval time.Duration
}

func (l *ledger) open(job Job) (err error) {
	l.saveInterval = job.pace.save
	if job.Census {
		l.tally = new(tally)
	}
	if job.Stream != nil {
		l.store = stream{job.Stream}
		_, err = io.WriteString(job.Stream, header)
		return err
	}
	file, err := openFile(job.FS, job.Path, l.order, l.count, job.Note)
	if err != nil {
		return err
	}
	l.store, l.written = file, l.rows
	if job.Census {
		l.tally = cmp.Or(file.record.Census, l.tally)
		file.record.Census, l.written = l.tally, min(l.rows, l.tally.Soups)
	}
	l.ahead = slices.DeleteFunc(slices.Clone(file.record.Ahead), func(r result) bool { return r.Index < l.written || job.Census && r.Objects == "" })
	return nil
}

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
	}
	if ready > 0 {
		l.ahead, l.unsaved = slices.Delete(l.ahead, 0, ready), true
		_, l.err = l.store.Write(l.text)
	}
	// Saving rewrites all that is ahead, so it is done less often if that is much.
	const manyAhead = 100_000
	if time.Since(l.savedAt) >= l.saveInterval*time.Duration(1+len(l.ahead)/manyAhead) {
		l.save()
	}
	return l.err
}

func (l *ledger) save() {
	if l.unsaved && l.err == nil {
		l.err = l.store.save(l.ahead)
		l.unsaved, l.savedAt = false, time.Now()
	}
}

func (l *ledger) close() error {
	l.save()
	return cmp.Or(l.err, l.store.close())
}

func (l *ledger) progress() Progress {
	done := l.written + int64(len(l.ahead))
	return Progress{Done: done, Total: l.order.total, Share: l.order.share(done)}
}

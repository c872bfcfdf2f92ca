package main

import (
	"fmt"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/batch/sweep"
)

// A sweepMeter carries progress from a sweep or a search to the progress line.
type sweepMeter struct {
	line        *progress.Line
	alike       bool // the soups are of one size and density, so the rate should hold
	mu          sync.Mutex
	first, last sweep.Progress
	soups, work *progress.Pace
}

// wholeWork is the count that a finished sweep has reached.
const wholeWork = 1 << 52

func (m *sweepMeter) update(p sweep.Progress) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.last = p; m.soups == nil {
		m.first = p
		m.soups, m.work = progress.NewPace(p.Done, time.Now()), progress.NewPace(int64(p.Share*wholeWork), time.Now())
		m.work.Lasting = m.alike
		if p.Done > 0 {
			m.line.Notef("found %s of %s soups already done", humanize.Comma(p.Done), humanize.Comma(p.Total))
		}
	}
}

func (m *sweepMeter) describe() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.soups == nil {
		return "reading the rows so far"
	}
	m.work.Update(int64(m.last.Share*wholeWork), time.Now())
	return fmt.Sprintf("%s of %s soups, %s a second, %s", humanize.Comma(m.last.Done), humanize.Comma(m.last.Total),
		roundRate(m.soups.Update(m.last.Done, time.Now())), m.work.Left(wholeWork))
}

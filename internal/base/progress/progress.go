// Package progress shows how long work is going: as one line that is redrawn
// on a terminal, and as an occasional plain line in a log.
package progress

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/lifebatch/lifebatch/internal/base/units"
)

const (
	redrawInterval = 250 * time.Millisecond
	// A log's lines come at doubling intervals, so that a week's stays short.
	firstLogInterval = 10 * time.Second
	lastLogInterval  = 10 * time.Minute
)

// A Line shares a stream between progress and messages. Its methods may be
// called from any goroutine.
type Line struct {
	// Quiet drops progress and remarks. It is set before the line is used.
	Quiet bool

	out   io.Writer
	width func() int // of the terminal; nil for a log

	mu    sync.Mutex
	drawn int // the columns that the progress line covers
}

// New returns a line on out, which is usually standard error.
func New(out io.Writer) *Line {
	l := &Line{out: out}
	if file, ok := out.(interface{ Fd() uintptr }); ok && term.IsTerminal(int(file.Fd())) {
		l.width = func() int {
			if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
				return width
			}
			return 80
		}
	}
	return l
}

// Show calls describe now and then, from another goroutine, and shows its
// text, until stop is called. Quick work shows nothing.
func (l *Line) Show(describe func() string) (stop func()) {
	if l.Quiet {
		return func() {}
	}
	interval, longest := firstLogInterval, lastLogInterval
	if l.width != nil {
		interval, longest = redrawInterval, redrawInterval
	}
	done := make(chan struct{})
	var shower sync.WaitGroup
	shower.Go(func() {
		for ; ; interval = min(2*interval, longest) {
			select {
			case <-done:
				return
			case <-time.After(interval):
				l.draw(describe())
			}
		}
	})
	return sync.OnceFunc(func() {
		close(done)
		shower.Wait()
		l.print("")
	})
}

// Notef prints a message on a line of its own, above the progress.
func (l *Line) Notef(format string, args ...any) {
	l.print(units.Printable(fmt.Sprintf(format, args...)) + "\n")
}

// Remarkf is Notef for what is routine.
func (l *Line) Remarkf(format string, args ...any) {
	if !l.Quiet {
		l.Notef(format, args...)
	}
}

// print erases with spaces, which every terminal understands.
func (l *Line) print(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.drawn > 0 {
		text = "\r" + strings.Repeat(" ", l.drawn) + "\r" + text
		l.drawn = 0
	}
	if text != "" {
		fmt.Fprint(l.out, text)
	}
}

func (l *Line) draw(text string) {
	if l.width == nil {
		l.Notef("%s", text)
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	room := l.width() - 1 // a line that wrapped could not be redrawn
	l.drawn = min(max(l.drawn, len(text)), room)
	fmt.Fprintf(l.out, "\r%-*.*s", l.drawn, room, text)
}

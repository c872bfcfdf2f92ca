package watch

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sys/windows"
)

const keyboardDevice = "CONIN$"

// attach has the console handle escape sequences, and polls its size, since no
// signal tells of a change.
func (t *terminal) attach() (detach func()) {
	console := windows.Handle(t.out.Fd())
	var mode uint32
	windows.GetConsoleMode(console, &mode)
	windows.SetConsoleMode(console, mode|windows.ENABLE_PROCESSED_OUTPUT|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)

	go func() {
		known := t.size()
		for {
			select {
			case <-t.closed:
				return
			case <-time.After(pollInterval):
			}
			if size := t.size(); size != known {
				known = size
				t.send(redraw)
			}
		}
	}()
	return func() { windows.SetConsoleMode(console, mode) }
}

// Windows has no job control.
func (*terminal) inBackground() bool                  { return false }
func (*terminal) suspend(context.Context, bool) error { return nil }

// A closed pipe is never more than an error here.
func ignoreSIGPIPE() {}

func readerGone(err error, _ bool) bool {
	return errors.Is(err, windows.ERROR_BROKEN_PIPE) || errors.Is(err, windows.ERROR_NO_DATA)
}

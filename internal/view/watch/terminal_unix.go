//go:build unix

package watch

import (
	"context"
	"errors"
	"os"
	"os/signal"

	"golang.org/x/sys/unix"
)

const keyboardDevice = "/dev/tty"

// attach turns the signals of resizing and job control into commands.
func (t *terminal) attach() (detach func()) {
	// The reader of keys would otherwise stop a background job again, even one
	// that has been told to end.
	signal.Ignore(unix.SIGTTIN)

	signals := make(chan os.Signal, 4)
	signal.Notify(signals, unix.SIGWINCH, unix.SIGCONT, unix.SIGTSTP, unix.SIGQUIT)
	go func() {
		for received := range signals {
			switch received {
			case unix.SIGTSTP:
				t.send(suspendProcess)
			case unix.SIGQUIT:
				t.send(quit)
			default:
				t.send(redraw)
			}
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}

// jobStatus tells whether the window is this process's controlling terminal
// and, if so, whether its job is in the foreground.
func (t *terminal) jobStatus() (controlling, foreground bool) {
	owner, err := unix.IoctlGetInt(int(t.out.Fd()), unix.TIOCGPGRP)
	group, _ := unix.Getpgid(0)
	return err == nil, err == nil && owner == group
}

func (t *terminal) inBackground() bool {
	controlling, foreground := t.jobStatus()
	return controlling && !foreground
}

func (t *terminal) suspend(ctx context.Context, wholeJob bool) error {
	group, _ := unix.Getpgid(0)
	if leader, _ := unix.Getsid(0); leader == group {
		return nil // There is no shell above this job to resume it.
	}
	stopped := unix.Getpid()
	if _, foreground := t.jobStatus(); wholeJob && foreground {
		stopped = -group
	}
	resumed := make(chan os.Signal, 1)
	signal.Notify(resumed, unix.SIGCONT)
	defer signal.Stop(resumed)

	t.leave()
	// Once Go has caught SIGTSTP, that signal never stops the process again.
	if err := unix.Kill(stopped, unix.SIGSTOP); err != nil {
		return err
	}
	select {
	case <-resumed:
	case <-ctx.Done():
	}
	for ctx.Err() == nil && t.inBackground() {
		sleep(ctx, pollInterval)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return t.enter()
}

// ignoreSIGPIPE makes a closed pipe an error to the writer, not the process's end.
func ignoreSIGPIPE() { signal.Ignore(unix.SIGPIPE) }

// readerGone reports whether a write failed for a closed pipe or terminal.
func readerGone(err error, onTerminal bool) bool {
	return errors.Is(err, unix.EPIPE) || onTerminal && errors.Is(err, unix.EIO)
}

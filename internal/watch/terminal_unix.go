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
				t.send(suspend)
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

func (t *terminal) inBackground() bool {
	foreground, err := unix.IoctlGetInt(int(t.out.Fd()), unix.TIOCGPGRP)
	group, _ := unix.Getpgid(0)
	return err == nil && foreground != group
}

func (t *terminal) suspend(ctx context.Context) error {
	group, _ := unix.Getpgid(0)
	if leader, _ := unix.Getsid(0); leader == group {
		return nil // There is no shell above this job to resume it.
	}
	resumed := make(chan os.Signal, 1)
	signal.Notify(resumed, unix.SIGCONT)
	defer signal.Stop(resumed)

	t.leave()
	// Once Go has caught SIGTSTP, that signal never stops the process again.
	// The whole job must stop, or the shell would go on waiting for the rest.
	if err := unix.Kill(0, unix.SIGSTOP); err != nil {
		return err
	}
	select {
	case <-resumed:
		return t.enter(ctx)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// survivePipe makes a closed pipe an error to the writer, not the process's end.
func survivePipe() { signal.Ignore(unix.SIGPIPE) }

// readerGone reports whether a write failed for a closed pipe or terminal.
func readerGone(err error, onTerminal bool) bool {
	return errors.Is(err, unix.EPIPE) || onTerminal && errors.Is(err, unix.EIO)
}

package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/unblock"
)

// exitInterrupted is how a shell reports death by SIGINT.
const exitInterrupted = 130

// stopOnSignal is [untilSignal] for the rest of the command, its last message
// included. Once the context has ended, no message waits for a reader.
func (a *app) stopOnSignal(parent context.Context) context.Context {
	ctx, release := untilSignal(parent)
	stderr := unblock.NewWriter(ctx, a.stderr)
	a.stderr = stderr
	a.atExit(func() {
		_ = stderr.Close() // there is nowhere to report a failure
		release()
	})
	return ctx
}

// quitOnSignal is for a command that has no work to save. A signal ends the
// process as usual, but only after its half-written files have been removed.
func quitOnSignal() (release func()) {
	received := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) {
			signal.Notify(received, s)
		}
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		if s, ok := <-received; ok {
			disk.Quit()
			dieOf(s)
		}
	}()
	return func() {
		signal.Stop(received)
		close(received)
		<-done // a write that Quit has spoilt is not to be reported
	}
}

// dieOf lets the parent see the signal, so that Ctrl-C also ends a shell's loop.
func dieOf(s os.Signal) {
	signal.Reset(s)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
		time.Sleep(time.Second)
	}
	os.Exit(exitInterrupted)
}

// untilSignal returns a context that ends when the process is asked to stop,
// with the signal as its cause. A second Ctrl-C quits at once.
func untilSignal(parent context.Context) (ctx context.Context, release func()) {
	ctx, cancel := context.WithCancelCause(parent)
	received, released := make(chan os.Signal, 4), make(chan struct{})
	for _, s := range stopSignals() {
		signal.Notify(received, s)
	}
	// Ctrl-C also ends the tee in a pipeline. Unless SIGPIPE is asked for, the
	// next message would then kill the process before it had saved, or said so.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		// timeout(1) and go run can deliver one Ctrl-C twice, within moments.
		const echo = 100 * time.Millisecond
		var first time.Time
		for {
			select {
			case <-released:
				return
			case s := <-received:
				if first.IsZero() {
					first = time.Now()
					cancel(fmt.Errorf("a signal (%v)", s))
				} else if s == os.Interrupt && time.Since(first) > echo {
					disk.Quit()
					os.Exit(exitInterrupted)
				}
			}
		}
	}()
	return ctx, func() {
		signal.Stop(received)
		close(released)
		cancel(nil)
	}
}

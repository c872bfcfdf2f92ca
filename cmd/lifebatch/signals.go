package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"
)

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
					os.Exit(130) // as a shell reports death by SIGINT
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

//go:build unix

package main

import (
	"os"
	"os/signal"
	"syscall"
)

// stopSignals leaves out SIGHUP under nohup: asking for it would undo that.
func stopSignals() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGXCPU}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

package job

import (
	"fmt"
)

// A wayOut ends an error's message by saying what to do about it.
type wayOut struct {
	forCommand string
	forGo      string // in the terms of package worker/batch; empty if only the command can do it
}

type advisedError struct {
	cause error
	wayOut
}

func (e *advisedError) Error() string { return e.cause.Error() + "; " + e.forCommand }
func (e *advisedError) Unwrap() error { return e.cause }

// withWayOut adds a way out to an error. It is worded for the command until [ForGo] is called.
func withWayOut(cause error, forCommand, forGo string) error {
	return &advisedError{cause, wayOut{forCommand, forGo}}
}

// ForGo words an error of [Run] for a Go program, which has options in place of flags.
func ForGo(err error) error {
	if e, ok := err.(*advisedError); ok && e.forGo != "" {
		return fmt.Errorf("%w; %s", e.cause, e.forGo)
	}
	return err
}

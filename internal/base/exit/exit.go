// Package exit sorts errors into the kinds that a script can tell apart by the
// program's exit code.
package exit

import (
	"errors"
	"fmt"
	"syscall"
)

// An error that matches none of these is a failure of the system.
var (
	ErrInput   = errors.New("bad input")
	ErrDamaged = errors.New("damaged snapshot")
	ErrStopped = errors.New("stopped early")
)

// Kinds lists every error on which an exit code can depend.
func Kinds() []error {
	return []error{ErrStopped, ErrDamaged, ErrInput, syscall.ENOSPC, syscall.EDQUOT, syscall.EIO}
}

// Code returns the exit code for an outcome.
func Code(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, ErrStopped):
		return 75 // EX_TEMPFAIL: try again
	case errors.Is(err, ErrDamaged):
		return 3
	case errors.Is(err, ErrInput):
		return 2
	}
	return 1
}

// Mark makes err match kind too, without changing its text. Nil stays nil.
func Mark(kind, err error) error {
	if err == nil {
		return nil
	}
	return marked{err, kind}
}

// Input marks err, if there is one, as the fault of the flags or the input.
func Input(err error) error { return Mark(ErrInput, err) }

// Inputf is [fmt.Errorf] for a fault of the flags or the input.
func Inputf(format string, args ...any) error { return Input(fmt.Errorf(format, args...)) }

// Unusable marks the failure to use a path as the fault of whoever chose it,
// unless the disk is full or failing.
func Unusable(err error) error {
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EIO) {
		return err
	}
	return Input(err)
}

type marked struct {
	error
	kind error
}

func (m marked) Unwrap() []error { return []error{m.error, m.kind} }

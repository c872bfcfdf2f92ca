// Package exit sorts errors into the kinds that a script can tell apart by the
// program's exit code.
package exit

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/lifebatch/lifebatch/internal/cells"
	"github.com/lifebatch/lifebatch/internal/ring"
)

// An error that matches none of these is a failure of the system.
var (
	ErrInput   = errors.New("bad input")
	ErrDamaged = errors.New("damaged snapshot")
	ErrStopped = errors.New("stopped early")
)

// Code returns the exit code for an outcome.
func Code(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, ErrStopped):
		return 75 // EX_TEMPFAIL: try again
	case errors.Is(err, ErrDamaged):
		return 3
	case errors.Is(err, ErrInput), errors.Is(err, cells.ErrSize):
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

// Agree is [ring.Agree], keeping what the exit code depends on. It is collective.
func Agree(r ring.Ring, err error) error {
	return ring.Agree(r, err, ErrStopped, ErrDamaged, ErrInput, cells.ErrSize, syscall.ENOSPC, syscall.EDQUOT, syscall.EIO)
}

// OnFirstRank calls do on rank 0 alone, and gives every rank the outcome. It
// is collective.
func OnFirstRank(r ring.Ring, do func() error) error {
	var err error
	if r.Rank() == 0 {
		err = do()
	}
	return Agree(r, err)
}

type marked struct {
	error
	kind error
}

func (m marked) Unwrap() []error { return []error{m.error, m.kind} }

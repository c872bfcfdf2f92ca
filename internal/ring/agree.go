package ring

import (
	"errors"
	"slices"
)

// Agree gives every rank the same outcome: nil if err is nil on all of them,
// and otherwise the error of the lowest rank that failed. On the other ranks
// that error keeps its text, and matches the first of kinds (at most 255) that
// the original matched under [errors.Is].
func Agree(r Ring, err error, kinds ...error) error {
	if r.Size() == 1 {
		return err
	}
	var message []byte
	if err != nil {
		kind := slices.IndexFunc(kinds, func(kind error) bool { return errors.Is(err, kind) })
		message = append([]byte{byte(kind + 1)}, err.Error()...)
	}
	for rank, message := range r.Gather(message) {
		if len(message) == 0 {
			continue
		}
		if rank == r.Rank() {
			return err
		}
		remote := &remoteError{text: string(message[1:])}
		if message[0] > 0 {
			remote.kind = kinds[message[0]-1]
		}
		return remote
	}
	return nil
}

type remoteError struct {
	text string
	kind error
}

func (e *remoteError) Error() string { return e.text }
func (e *remoteError) Unwrap() error { return e.kind }

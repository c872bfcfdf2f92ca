package comm

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/exit"
)

// FirstError gives every rank the same outcome: nil if err is nil on all of
// them, and otherwise the error of the lowest rank that failed. On the other
// ranks that error keeps its text and its exit code, and matches those of kinds
// (at most 32) that the original matched under [errors.Is].
func FirstError(ranks Comm, err error, kinds ...error) error {
	if ranks.Size() == 1 {
		return err
	}
	kinds = slices.Concat(exit.Kinds(), kinds)
	var message []byte
	if err != nil {
		var matches uint64
		for i, kind := range kinds {
			if errors.Is(err, kind) {
				matches |= 1 << i
			}
		}
		message = append(binary.LittleEndian.AppendUint64(nil, matches), err.Error()...)
	}
	for rank, message := range ranks.Gather(message) {
		if len(message) == 0 {
			continue
		}
		if rank == ranks.Rank() {
			return err
		}
		remote := &remoteError{text: string(message[8:])}
		for i, kind := range kinds {
			if binary.LittleEndian.Uint64(message)>>i&1 != 0 {
				remote.kinds = append(remote.kinds, kind)
			}
		}
		return remote
	}
	return nil
}

// OnFirstRank calls do on rank 0 alone, and gives every rank the outcome.
func OnFirstRank(ranks Comm, do func() error) error {
	var err error
	if ranks.Rank() == 0 {
		err = do()
	}
	return FirstError(ranks, err)
}

type remoteError struct {
	text  string
	kinds []error
}

func (e *remoteError) Error() string   { return e.text }
func (e *remoteError) Unwrap() []error { return e.kinds }

package gridfile

import (
	"errors"

	"github.com/lifebatch/lifebatch/internal/store/golly"
)

// This file serves --steps, whose target depends on the input.

// Generation returns the input's own generation, and makes no torus.
func (in *Input) Generation() (int64, error) {
	// Until the target is known, a pattern has no torus but its own box.
	defer func(source Source) { in.source = source }(in.source)
	in.source.Stepped, in.source.Note = false, nil
	if in.IsSnapshot() {
		header, _, err := in.snapshotHeader(false)
		return header.Generation, err
	}
	// The box may be larger than any torus.
	if _, found, err := in.readPlane(); !errors.Is(err, golly.ErrBounded) {
		return found.Generation, err
	}
	facts, err := in.Describe()
	return facts.Generation, err
}

// SetTarget changes [Source.To], for a caller that learns it from the input.
func (in *Input) SetTarget(to *int64) { in.source.To = to }

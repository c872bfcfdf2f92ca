//go:build !linux || race

package memory

import (
	"errors"
	"math"
)

// Arrays stay on Go's heap, which is also all that the race detector watches.
const leastMapped = math.MaxInt

func remap([]byte, int) ([]byte, error) { return nil, errors.ErrUnsupported }

func unmap([]byte) {}

package plane

import (
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/lifebatch/lifebatch/internal/base/memory"
)

// ErrMemory marks a pattern that does not fit in the memory allowed.
var ErrMemory = errors.New("the pattern does not fit in memory")

// Bytes returns the memory that the plane keeps in use.
func (p Plane) Bytes() int64 {
	if p.root.store == nil {
		return 0
	}
	return p.root.store.bytes()
}

// CheckRoomToSave returns an error that matches [ErrMemory] if a pattern of so many bytes
// should grow no more. To save it takes a copy and that copy's index, beside the engine's
// own, and to read it again takes three times its size.
func CheckRoomToSave(bytes int64) error {
	const share = 5
	if bytes <= memory.Limit()/share {
		return nil
	}
	return fmt.Errorf("%w: a larger one could not be saved in the %s that this process may use", ErrMemory, humanize.IBytes(uint64(memory.Limit())))
}

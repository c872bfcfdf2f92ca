package plane

import (
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/lifebatch/lifebatch/internal/base/memory"
)

// ErrMemory marks a pattern that does not fit in the memory allowed.
var ErrMemory = errors.New("the pattern does not fit in memory")

// NodeBytes is what a plane takes for each distinct node of 16x16 cells or more.
const NodeBytes = 32

// Bytes returns the memory that the plane keeps in use.
func (p Plane) Bytes() int64 {
	if p.root.store == nil {
		return 0
	}
	return p.root.store.bytes()
}

// MostBytes is the size past which an engine lets no pattern grow. To save one takes a copy
// and that copy's index, beside the engine's own, and to read it again three times its size.
func MostBytes() int64 { return memory.Limit() / 5 }

// CheckRoomToSave returns an error that matches [ErrMemory] for a size past [MostBytes].
func CheckRoomToSave(bytes int64) error {
	if bytes <= MostBytes() {
		return nil
	}
	return fmt.Errorf("%w: a larger one could not be saved in the %s that this process may use", ErrMemory, humanize.IBytes(uint64(memory.Limit())))
}

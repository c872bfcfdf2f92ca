package pattern

import (
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/bitrow"
	"github.com/lifebatch/lifebatch/tile"
)

// smallBuffer is the size below which a buffer is not worth counting.
const smallBuffer = 1 << 20

// memoryLimit is a variable so that tests can lower it.
var memoryLimit = memory.Limit

// A budget counts the memory of one pass over a file: the torus, and every
// buffer whose size the file decides. Running out of memory would end the
// process, so each is checked before it is allocated. Nothing is given back,
// since a buffer that was outgrown may not have been collected yet.
type budget struct{ used int64 }

// A memoryError matches tile.ErrSize without taking on its text.
type memoryError struct{ error }

func (e memoryError) Unwrap() []error { return []error{e.error, tile.ErrSize} }

// asMemoryError makes a plane that does not fit an error of the same kind.
func asMemoryError(err error) error {
	if errors.Is(err, plane.ErrMemory) {
		return memoryError{err}
	}
	return err
}

// forPlane returns the bytes that a plane may take while it is built.
func (b *budget) forPlane() int64 { return max(1, (memoryLimit()-b.used)/2) }

func (b *budget) addTorus(t *tile.Torus) {
	if t != nil {
		grid := (*cells.Grid)(t)
		b.used += int64(grid.Stride()) * int64(grid.Rows())
	}
}

// reserve counts size bytes for what a message would name, or refuses them.
func (b *budget) reserve(size int64, what string) error {
	if size < smallBuffer {
		return nil
	}
	if b.used += size; b.used > memoryLimit() {
		return memoryError{fmt.Errorf("with %s it needs %s of memory, and this process may use %s",
			what, humanize.IBytes(uint64(b.used)), humanize.IBytes(uint64(memoryLimit())))}
	}
	return nil
}

// packedRow returns a dead row, padded to whole words for [bitrow.LiveRuns].
func (b *budget) packedRow(width int) ([]byte, error) {
	if err := b.reserve(int64(bitrow.PaddedSize(width)), "a buffer for so long a row"); err != nil {
		return nil, err
	}
	return make([]byte, bitrow.PaddedSize(width)), nil
}

// grow makes room in s for n more items, each of which costs that many bytes.
func grow[T any](b *budget, s []T, n, cost int, what string) ([]T, error) {
	if len(s)+n <= cap(s) {
		return s, nil
	}
	capacity := max(len(s)+n, 2*cap(s))
	if err := b.reserve(int64(capacity)*int64(cost), what); err != nil {
		return s, err
	}
	return append(make([]T, 0, capacity), s...), nil
}

// Package checkpoint keeps a copy of a band in memory, to compare with or to go
// back to. A large band is compressed: ash shrinks to about a fifth.
package checkpoint

import (
	"bytes"
	"context"
	"errors"
	"sync/atomic"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/worker/internal/crew"
)

// ErrNoRoom says that a copy would not fit in memory.
var ErrNoRoom = errors.New("there is no memory for the copy of the torus that proves a repeat; use a smaller torus or more memory")

const (
	pieceSize    = 256 << 10
	largestPlain = 4 << 20
)

// A Keeper takes checkpoints of one grid. Its methods are collective.
type Keeper struct {
	grid   *cells.Grid
	crew   *crew.Crew
	copies int
	codecs []codec // one for each worker

	// These spare Hash from allocating.
	hashPiece crew.Job
	hash      atomic.Uint64
	total     [1]uint64
}

type codec struct {
	encoder *zstd.Encoder
	decoder *zstd.Decoder
	buffer  []byte
}

// A Checkpoint is the band at one generation.
type Checkpoint struct {
	Generation int64
	pieces     [][]byte
}

// NewKeeper returns a keeper that works with the given crew. Spare memory is
// shared among as many copies as the caller will hold at once.
func NewKeeper(grid *cells.Grid, c *crew.Crew, copies int) *Keeper {
	k := &Keeper{grid: grid, crew: c, copies: copies, codecs: make([]codec, c.Size())}
	place := uint64(grid.Comm().Rank()) << 32
	k.hashPiece = func(_, i int) { k.hash.Add(xxh3.HashSeed(k.piece(i), place+uint64(i))) }
	return k
}

// Cheap reports whether the grid is small enough to be copied as it is. All
// ranks get the same answer.
func (k *Keeper) Cheap() bool {
	return int64(k.grid.Stride())*int64(k.grid.Height()/k.grid.Comm().Size()) <= largestPlain
}

// Take copies the band. It fails if ctx ends first, or with [ErrNoRoom].
func (k *Keeper) Take(ctx context.Context) (*Checkpoint, error) {
	c := &Checkpoint{Generation: k.grid.Generation(), pieces: make([][]byte, k.pieces())}
	var room atomic.Int64
	room.Store((memory.Limit() - cells.Footprint(k.grid.Width(), k.grid.Rows())) / int64(k.copies))
	k.crew.Each(len(c.pieces), func(worker, i int) {
		if k.Cheap() {
			c.pieces[i] = bytes.Clone(k.piece(i))
		} else if room.Load() >= 0 && ctx.Err() == nil {
			c.pieces[i] = k.codecs[worker].compress(k.piece(i))
			room.Add(-int64(len(c.pieces[i])))
		}
	})
	var err error
	if !k.Cheap() {
		err = ctx.Err()
		if room.Load() < 0 {
			err = ErrNoRoom
		}
		err = comm.FirstError(k.grid.Comm(), err, ErrNoRoom, context.Canceled, context.DeadlineExceeded)
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// Hash returns a hash of the torus, without keeping a copy.
func (k *Keeper) Hash() uint64 {
	k.hash.Store(0)
	k.crew.Each(k.pieces(), k.hashPiece)
	k.total[0] = k.hash.Load()
	k.grid.Comm().Sum(k.total[:])
	return k.total[0]
}

// Matches reports whether every cell of the torus is as at the checkpoint.
func (k *Keeper) Matches(c *Checkpoint) bool {
	var differs atomic.Bool
	k.crew.Each(len(c.pieces), func(worker, i int) {
		if !differs.Load() && !bytes.Equal(k.expand(worker, c.pieces[i]), k.piece(i)) {
			differs.Store(true)
		}
	})
	return !comm.Any(k.grid.Comm(), differs.Load())
}

// Restore takes the grid back to a checkpoint.
func (k *Keeper) Restore(c *Checkpoint) {
	k.crew.Each(len(c.pieces), func(worker, i int) { copy(k.piece(i), k.expand(worker, c.pieces[i])) })
	k.grid.SteppedTo(c.Generation)
}

func (k *Keeper) band() []byte { return k.grid.Lines(0, k.grid.Rows()) }

func (k *Keeper) pieces() int { return (len(k.band())-1)/pieceSize + 1 }

func (k *Keeper) piece(i int) []byte {
	rest := k.band()[i*pieceSize:]
	return rest[:min(pieceSize, len(rest))]
}

func (k *Keeper) expand(worker int, piece []byte) []byte {
	if k.Cheap() {
		return piece
	}
	return k.codecs[worker].expand(piece)
}

func (c *codec) compress(plain []byte) []byte {
	if c.encoder == nil {
		c.encoder = must(zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithAllLitEntropyCompression(true),
			zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(pieceSize)))
	}
	c.buffer = c.encoder.EncodeAll(plain, c.buffer[:0])
	return bytes.Clone(c.buffer)
}

// expand returns bytes that last until the codec's next use.
func (c *codec) expand(piece []byte) []byte {
	if c.decoder == nil {
		c.decoder = must(zstd.NewReader(nil, zstd.WithDecoderConcurrency(1)))
	}
	c.buffer = must(c.decoder.DecodeAll(piece, c.buffer[:0]))
	return c.buffer
}

// must is for zstd calls with fixed options, on bytes that never left memory.
// If one fails the memory is faulty, and no cell can be trusted.
func must[T any](value T, err error) T {
	if err != nil {
		panic("checkpoint: " + err.Error())
	}
	return value
}

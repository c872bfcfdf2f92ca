// Package checkpoint keeps a copy of a band in memory, to compare with or to go
// back to. A large band is compressed: ash shrinks to about a fifth.
package checkpoint

import (
	"bytes"
	"context"
	"errors"
	"sync/atomic"

	"github.com/klauspost/compress/zstd"

	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/engine/pool"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

// ErrNoRoom says that a copy would not fit in memory.
var ErrNoRoom = errors.New("there is no memory for the copy of the grid that proves a repeat; use a smaller grid or more memory")

const (
	pieceSize    = 256 << 10
	largestPlain = 4 << 20
)

// A Store takes checkpoints of one grid. Its methods are collective. If zstd
// fails, on bytes that never left memory, no cell can be trusted: that fails the pool.
type Store struct {
	grid   *cells.Grid
	pool   *pool.Pool
	copies int
	codecs []codec // one for each worker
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

// NewStore returns a store that works with the given pool. Spare memory is
// shared among as many copies as the caller will hold at once.
func NewStore(grid *cells.Grid, workers *pool.Pool, copies int) *Store {
	return &Store{grid: grid, pool: workers, copies: copies, codecs: make([]codec, workers.Size())}
}

// Cheap reports whether the grid is small enough to be copied as it is. All
// ranks get the same answer.
func (s *Store) Cheap() bool {
	return int64(s.grid.Stride())*int64(s.grid.Height()/s.grid.Comm().Size()) <= largestPlain
}

// Take copies the band. It fails if ctx ends first, or with [ErrNoRoom].
func (s *Store) Take(ctx context.Context) (*Checkpoint, error) {
	c := &Checkpoint{Generation: s.grid.Generation(), pieces: make([][]byte, s.pieces())}
	var room atomic.Int64
	room.Store((memory.Limit() - s.grid.Footprint()) / int64(s.copies))
	s.pool.Each(len(c.pieces), func(worker, i int) (err error) {
		if s.Cheap() {
			c.pieces[i] = bytes.Clone(s.piece(i))
		} else if room.Load() >= 0 && ctx.Err() == nil {
			c.pieces[i], err = s.codecs[worker].compress(s.piece(i))
			room.Add(-int64(len(c.pieces[i])))
		}
		return err
	})
	var err error
	if !s.Cheap() {
		err = ctx.Err()
		if room.Load() < 0 {
			err = ErrNoRoom
		}
		err = comm.FirstError(s.grid.Comm(), err, ErrNoRoom, context.Canceled, context.DeadlineExceeded)
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// Matches reports whether every cell of the torus is as at the checkpoint.
func (s *Store) Matches(c *Checkpoint) bool {
	var differs atomic.Bool
	s.pool.Each(len(c.pieces), func(worker, i int) error {
		if differs.Load() {
			return nil
		}
		piece, err := s.expand(worker, c.pieces[i])
		if !bytes.Equal(piece, s.piece(i)) {
			differs.Store(true)
		}
		return err
	})
	return !comm.Any(s.grid.Comm(), differs.Load() || s.pool.Err() != nil)
}

// Restore takes the grid back to a checkpoint.
func (s *Store) Restore(c *Checkpoint) {
	s.pool.Each(len(c.pieces), func(worker, i int) error {
		piece, err := s.expand(worker, c.pieces[i])
		copy(s.piece(i), piece)
		return err
	})
	s.grid.SteppedTo(c.Generation)
}

func (s *Store) band() []byte { return s.grid.Lines(0, s.grid.Rows()) }

func (s *Store) pieces() int { return integer.CeilDiv(len(s.band()), pieceSize) }

func (s *Store) piece(i int) []byte {
	rest := s.band()[i*pieceSize:]
	return rest[:min(pieceSize, len(rest))]
}

func (s *Store) expand(worker int, piece []byte) ([]byte, error) {
	if s.Cheap() {
		return piece, nil
	}
	return s.codecs[worker].expand(piece)
}

func (c *codec) compress(plain []byte) (packed []byte, err error) {
	if c.encoder == nil {
		c.encoder, err = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithAllLitEntropyCompression(true),
			zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(pieceSize))
		if err != nil {
			return nil, err
		}
	}
	c.buffer = c.encoder.EncodeAll(plain, c.buffer[:0])
	return bytes.Clone(c.buffer), nil
}

// expand returns bytes that last until the codec's next use.
func (c *codec) expand(packed []byte) (plain []byte, err error) {
	if c.decoder == nil {
		if c.decoder, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1)); err != nil {
			return nil, err
		}
	}
	c.buffer, err = c.decoder.DecodeAll(packed, c.buffer[:0])
	return c.buffer, err
}

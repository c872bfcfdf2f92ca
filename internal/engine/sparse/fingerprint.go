package sparse

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"sync/atomic"

	"github.com/lifebatch/lifebatch/internal/engine/pool"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

// A scanner takes the torus's fingerprint: a sum with a term for each row of
// each block, so that a sparse pass can keep it up to date from the rows that
// change. Different fingerprints prove that two states differ. Equal ones only
// make it worth comparing the cells.
type scanner struct {
	geometry
	pool       *pool.Pool
	columnKeys []uint64
	occupied   *set // if not nil, gains the blocks that have live cells
	rowsInTask int  // a multiple of blockHeight
	sum        atomic.Uint64
	scanRows   pool.Job
}

func newScanner(grid *cells.Grid, c *pool.Pool) *scanner {
	const taskSize = 64 << 10
	s := &scanner{geometry: geometryOf(grid), pool: c}
	s.rowsInTask = (taskSize/(blockHeight*grid.LineSize()) + 1) * blockHeight
	s.columnKeys = make([]uint64, s.columns)
	for column := range s.columnKeys {
		s.columnKeys[column] = scramble(^uint64(column))
	}
	s.scanRows = s.scanTask
	return s
}

// Fingerprint reads the whole torus. It is collective.
func (s *scanner) Fingerprint() uint64 { return s.scan(nil) }

func (s *scanner) scan(occupied *set) uint64 {
	s.occupied = occupied
	s.sum.Store(0)
	s.pool.Each((s.grid.Rows()-1)/s.rowsInTask+1, s.scanRows)
	if ranks := s.grid.Comm(); ranks.Size() > 1 {
		sums := []uint64{s.sum.Load()}
		ranks.Sum(sums)
		return sums[0]
	}
	return s.sum.Load()
}

// Lines are read a stretch at a time, so that empty ones pass at memory's speed.
const stretchColumns = 128

var emptyStretch [stretchColumns * blockBytes]byte

func (s *scanner) scanTask(_, task int) {
	var sum uint64
	for y := task * s.rowsInTask; y < min((task+1)*s.rowsInTask, s.grid.Rows()); y++ {
		line, rowKey := s.grid.Line(y), s.topKey(y-y%blockHeight)^rowKeys[y%blockHeight]
		for first := 0; first < s.columns; first += stretchColumns {
			stretch := line[first*blockBytes : min((first+stretchColumns)*blockBytes, len(line))]
			if bytes.Equal(stretch, emptyStretch[:len(stretch)]) {
				continue
			}
			keys := s.columnKeys[first:min(first+stretchColumns, s.columns)]
			sum += sumTerms(stretch, keys, rowKey)
			for i := 0; s.occupied != nil && i < len(keys); i++ {
				if blockRow(stretch[i*blockBytes:]) != 0 {
					s.occupied.add(y/blockHeight*s.columns + first + i)
				}
			}
		}
	}
	s.sum.Add(sum)
}

func sumTerms(stretch []byte, columnKeys []uint64, rowKey uint64) (sum uint64) {
	for _, columnKey := range columnKeys {
		if len(stretch) < 8 {
			sum += term(blockRow(stretch), columnKey^rowKey)
			stretch = stretch[min(blockBytes, len(stretch)):]
			continue
		}
		sum += term(binary.LittleEndian.Uint64(stretch)&(1<<blockWidth-1), columnKey^rowKey)
		stretch = stretch[blockBytes:]
	}
	return sum
}

// blockRow returns the cells of the block with which line starts.
func blockRow(line []byte) (row uint64) {
	if len(line) >= 8 {
		return binary.LittleEndian.Uint64(line) & (1<<blockWidth - 1)
	}
	for i, b := range line[:min(blockBytes, len(line))] {
		row |= uint64(b) << (8 * i)
	}
	return row
}

// A term's key mixes one for the block's column, one for its top, and one for
// the row within it.

func (s *scanner) topKey(top int) uint64 {
	bandTop, _ := s.grid.Band()
	return scramble(uint64(bandTop + top))
}

var rowKeys = func() (keys [blockHeight]uint64) {
	for y := range keys {
		keys[y] = scramble(1<<32 + uint64(y))
	}
	return keys
}()

// term is zero for an empty row, which is why those need not be read.
func term(row, key uint64) uint64 {
	high, low := bits.Mul64(row, key)
	return high ^ low
}

// scramble maps consecutive numbers to unrelated ones.
func scramble(n uint64) uint64 {
	const golden, root2 = 0x9e3779b97f4a7c15, 0x6a09e667f3bcc909
	return term(term(n^root2, golden), root2)
}

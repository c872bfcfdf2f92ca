package sparse

import (
	"bytes"
	"encoding/binary"
	"image"

	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/engine/fingerprint"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

// tilesInScan is the tiles side by side whose rows are read together. Long rows
// that are empty pass at the speed of memory.
const tilesInScan = 8

var emptyRow [tilesInScan * longestSide / 8]byte

// Reset reads the whole band, to find its live cells.
func (s *Stepper) Reset() {
	s.costs, s.fresh, s.pass = costsOf(s.workers[0].Board), true, pass{}
	s.pool.Each(s.down.parts*s.scans().parts, s.scan)
	s.totals.populations = [Step]uint64{}
}

// scans cuts a row of tiles so that every worker has some, however few there are.
func (s *Stepper) scans() cut {
	return cutOf(s.across.parts, 1, min(max(s.ownTiles()/len(s.workers)/4, 1), tilesInScan))
}

func (s *Stepper) scanTask(_, task int) error {
	scans := s.scans()
	row, scan := task/scans.parts*s.across.parts, task%scans.parts
	first, end := row+scans.start(scan), row+scans.start(scan+1)
	empty := isEmpty(s.grid, s.tiles[first].area.Union(s.tiles[end-1].area))
	for i := first; i < end; i++ {
		t := &s.tiles[i]
		if !empty || !t.now.occupied.box.Empty() {
			t.now.occupied.findLive(s.grid, t.area)
			s.unhashed.add(i)
		}
		t.now.awake.clear()
		t.now.unknown = false
		t.counts.forget()
		s.classify(i)
	}
	return nil
}

func isEmpty(grid *cells.Grid, area image.Rectangle) bool {
	empty := emptyRow[:8*integer.CeilDiv(area.Dx(), 64)]
	for y := area.Min.Y; y < area.Max.Y; y++ {
		if !bytes.Equal(grid.Line(y)[area.Min.X/8:][:len(empty)], empty) {
			return false
		}
	}
	return true
}

// Fingerprint reads no cell if it is asked for after every pass, and no tile is
// dense. Otherwise it reads the tiles that have changed.
func (s *Stepper) Fingerprint() uint64 {
	s.askedForHash, s.list = true, s.unhashed.drain(s.list[:0])
	if len(s.list) > 0 {
		s.pool.EachListed(s.list, s.ownTiles(), s.hash)
		for w := range s.workers {
			s.totals.fingerprint += s.workers[w].tally.fingerprint
			s.workers[w].tally.fingerprint = 0
		}
	}
	return s.totals.fingerprint
}

func (s *Stepper) hashTask(worker, task int) error {
	t, sum := &s.tiles[s.list[task]], uint64(0)
	if live := t.cellsIn(t.now.occupied.box); !live.Empty() {
		live.Min.X -= live.Min.X % 64
		sum = fingerprint.Of(s.grid, live)
	}
	s.workers[worker].tally.fingerprint += sum - t.fingerprint
	t.fingerprint = sum
	return nil
}

// findLive makes s the blocks of an area that have live cells.
func (s *blockSet) findLive(grid *cells.Grid, area image.Rectangle) {
	s.clear()
	first, size, stride := area.Min.X/8, 8*integer.CeilDiv(area.Dx(), 64), grid.Stride()
	for row := range s.words {
		top := area.Min.Y + row*side
		lines := grid.Lines(top, min(top+side, area.Max.Y))
		var columns [longestSide/8 + 8]byte
		findColumns(columns[:size], lines[first:], stride)
		var blocks uint64
		for x := range integer.CeilDiv(area.Dx(), side) {
			if binary.LittleEndian.Uint32(columns[x*side/8:])<<(32-side) != 0 {
				blocks |= 1 << x
			}
		}
		s.addRow(row, blocks)
	}
}

// findColumns marks the columns in which any of some rows has a live cell.
func findColumns(columns, lines []byte, stride int) {
	for i := 0; i <= len(columns)-8; i += 8 {
		var live uint64
		for at := i; at <= len(lines)-8; at += stride {
			live |= binary.LittleEndian.Uint64(lines[at : at+8])
		}
		binary.LittleEndian.PutUint64(columns[i:i+8], live)
	}
}

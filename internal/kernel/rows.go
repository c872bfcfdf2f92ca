package kernel

import "unsafe"

// A Run is some plain rows, a bit a cell, that lie at even steps in memory.
type Run struct {
	Bytes  []byte // from the start of the first row; nil for rows that do not matter
	Stride int
	Rows   int
}

// A Strip is some columns of the board, and where their plain rows are.
type Strip struct {
	Left, Size int // in bytes; Size is a multiple of 8

	// From returns the longest run that starts with row y of the board.
	From func(y int) Run
}

// Load copies a strip onto the board. Up to 7 bytes may lie past the right
// edge: they spoil the start of the next row, unless that is in the strip too.
func (b *Board) Load(s Strip) { b.transfer(s, atTarget, b.toPlanes, loopsPortable.toPlanes) }

// Store copies a strip off the board.
func (b *Board) Store(s Strip) { b.transfer(s, atSource, b.toBands, loopsPortable.toBands) }

// transfer moves a row of all eight bands at a time. This is the only place
// where assembly touches memory that workers share. The race detector sees the
// same accesses when the portable kernel makes them.
func (b *Board) transfer(s Strip, planes int, move, moveWords loop) {
	size := b.vectorSize
	if s.Size < size {
		move, size = moveWords, 8
	}
	// A strip that is not whole vectors ends with one that overlaps the last.
	vectors, last := s.Size/size, s.Size-size
	ragged := vectors*size < s.Size
	bands := (*[Bands]*byte)(b.at[atFirstBand:])
	for row, height := 0, 2*b.pairs; row < height; {
		var starts [Bands]unsafe.Pointer
		var strides [Bands]int
		rows, lead := b.findRuns(s, row, &starts, &strides)
		for i := range rows {
			place := b.origin + row%2*Bands*planeStride + row/2*b.rowSize + s.Left
			for band, start := range &starts {
				bands[band] = (*byte)(unsafe.Add(start, i*strides[band]))
			}
			b.at[planes] = &b.memory[place]
			move(&b.at, vectors, size, lead)
			if ragged {
				for band, start := range bands {
					bands[band] = (*byte)(unsafe.Add(unsafe.Pointer(start), last))
				}
				b.at[planes] = &b.memory[place+last]
				move(&b.at, 1, size, lead)
			}
			row++
		}
	}
	clear(bands[:])
}

// findRuns finds each band's run from a row on. It returns how many rows all of
// them have, having checked their bounds, and how far ahead to prefetch.
func (b *Board) findRuns(s Strip, row int, starts *[Bands]unsafe.Pointer, strides *[Bands]int) (rows, lead int) {
	rows = 2*b.pairs - row
	for band := range Bands {
		run := s.From(2*band*b.pairs + row)
		if run.Bytes == nil {
			run.Bytes, run.Stride = b.memory[workSize+spareArray*planeStride:], 0
		}
		rows, lead = min(rows, run.Rows), max(lead, 2*run.Stride)
		starts[band], strides[band] = unsafe.Pointer(&run.Bytes[:(rows-1)*run.Stride+s.Size][0]), run.Stride
	}
	return rows, lead
}

package kernel

import (
	"encoding/binary"
	"image"
	"unsafe"

	"github.com/lifebatch/lifebatch/internal/grid/chance"
)

// DrawSlack is how many bytes Draw may spoil after each row.
const DrawSlack = max(2*widest, chance.Slack)

// Draw writes a field's marks on an area to plain rows. The area is of whole squares.
func (b *Board) Draw(f *chance.Field, generation int64, area image.Rectangle, rows []byte, stride int) {
	_ = rows[(area.Dy()-1)*stride+area.Dx()/8+DrawSlack-1]
	// Each part takes its hits while it is still in the nearest cache.
	height := f.PatchHeight()
	for height*area.Dx() < b.machine.Streams()*chance.Side*chance.Side {
		height *= 2
	}
	for part := area; part.Min.Y < area.Max.Y; part.Min.Y = part.Max.Y {
		part.Max.Y = min(area.Max.Y, part.Min.Y|(height-1)+1)
		own := rows[(part.Min.Y-area.Min.Y)*stride:]
		if len(f.Digits) > 0 {
			b.drawDigits(f, generation, image.Rectangle{part.Min.Div(chance.Side), part.Max.Div(chance.Side)}, own, stride)
		} else {
			for y := range part.Dy() {
				clear(own[y*stride:][:part.Dx()/8])
			}
		}
		f.MarkHits(own, stride, generation, part)
	}
}

// drawDigits cuts some squares into as few groups as the lanes allow.
func (b *Board) drawDigits(f *chance.Field, generation int64, squares image.Rectangle, rows []byte, stride int) {
	b.useKey(f)
	across := min(squares.Dx(), b.machine.Streams())
	down := b.machine.Streams() / across
	for y := 0; y < squares.Dy(); y += down {
		for x := 0; x < squares.Dx(); x += across {
			group, to := image.Rect(x, y, x+across, y+down).Add(squares.Min).Intersect(squares), rows[y*chance.Side*stride+8*x:]
			if group.Dy() == 1 {
				b.drawGroup(f, generation, group, to, stride)
				continue
			}
			// The lanes put squares side by side that belong one below another.
			const spareStride = 2 * widest
			spare, size := b.memory[workSize+spareArray*planeStride:], 8*across
			b.drawGroup(f, generation, group, spare, spareStride)
			for row := range group.Dy() * chance.Side {
				copy(to[row*stride:][:size], spare[row%chance.Side*spareStride+row/chance.Side*size:])
			}
		}
	}
	b.clearCursors()
}

// drawGroup draws squares in reading order, one in each 64-bit lane.
func (b *Board) drawGroup(f *chance.Field, generation int64, group image.Rectangle, rows []byte, stride int) {
	loops, streams := &b.loops, b.memory[slotStreams*slotSize:]
	if group.Size() == image.Pt(1, 1) {
		loops = &loopsPortable // which is quicker than vectors that are nearly empty
	}
	for y, counter := group.Min.Y, streams; y < group.Max.Y; y++ {
		for x := group.Min.X; x < group.Max.X; x, counter = x+1, counter[8:] {
			for i, word := range [...]int64{generation, int64(x), int64(y), 0} {
				binary.NativeEndian.PutUint64(counter[2*i*slotSize:], uint64(word))
			}
		}
	}
	layers := b.clearCursors()
	for i := range layers {
		layers[i] = &rows[i*stride]
	}
	b.at[atSource] = &streams[0]
	loops.startStreams(&b.at, 8*loops.machine.Streams()/loops.vectorSize, loops.vectorSize, 0)
	for i, isSet := range f.Digits {
		draw := loops.drawAnd
		if i == 0 {
			draw = loops.drawFirst
		} else if isSet {
			draw = loops.drawOr
		}
		draw(&b.at, chance.Side/Layers, Layers*stride, 0)
	}
}

func (b *Board) useKey(f *chance.Field) {
	if b.keyed == f {
		return
	}
	b.keyed = f
	for i, word := range &f.Subkeys {
		lanes := (*[slotSize / 8]uint64)(unsafe.Pointer(&b.slot(slotSubkeys + i)[0]))
		*lanes = [...]uint64{word, word, word, word, word, word, word, word}
	}
}

package kernel

import (
	"encoding/binary"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel/codegen"
)

// Check compares the kernel with the portable one on a small random board, the
// first time that it is called. It guards against a CPU, hypervisor or emulator
// that claims instructions which it gets wrong.
func (k *Kernel) Check() error { return k.checked() }

func (k *Kernel) checkAgainst(reference *Kernel) error {
	life, dayAndNight := rule.Life.Table(), rule.FromCounts(0b111001000, 0b111011000).Table()
	if k.stepSamples(k.newProgram(life)) != reference.stepSamples(reference.newProgram(life)) ||
		k.stepSamples(k.totalisticProgram(dayAndNight)) != reference.stepSamples(reference.totalisticProgram(dayAndNight)) ||
		k.drawSample() != reference.drawSample() {
		return fmt.Errorf("the %s kernel gives wrong cells on this CPU; choose the portable kernel, and please report this", k.name)
	}
	return nil
}

// sample is random cells, among which each layout finds all 512 neighbourhoods.
var sample = sync.OnceValue(func() []byte {
	cells := make([]byte, 3*BlockSide*128)
	_, _ = rand.NewChaCha8([32]byte{}).Read(cells) // never fails
	return cells
})

// stepSamples runs every loop that writes, and returns checksums of the results.
func (k *Kernel) stepSamples(p *program) [codegen.Layouts]uint64 {
	b := k.boardOn(takeMemory(), p)
	defer b.Release()
	return [...]uint64{codegen.Planes: b.stepSamplePlanes(), codegen.Windows: b.stepSampleBlocks() + b.stepSampleLeaves(), codegen.Soups: b.stepSampleSoups()}
}

func (b *Board) stepSamplePlanes() (sum uint64) {
	const lineSize, rows = 72, 32
	lines := slices.Clone(sample()[:lineSize*rows])
	strip := Strip{Left: 1, Size: lineSize, RunAt: func(y int) Run { return RunOf(lines[y*lineSize:], lineSize, rows-y) }}
	b.Shape(lineSize+2, rows)
	b.Load(strip)
	for range 2 { // once in each direction
		b.FillSides(edge.Torus(8*lineSize, rows, 0))
		b.Step()
		b.Store(strip)
		sum = xxh3.HashSeed(lines, sum) + uint64(b.Count(Region{Left: 8, Width: 8 * lineSize, Height: rows}))
	}
	b.CopyLines(1-LinesAtOnce, -8, lineSize+16, lines, lineSize)
	b.CopyLines(1, -8, lineSize+16, lines[LinesAtOnce*lineSize:], lineSize)
	b.StepLines(0, Strip{Size: lineSize, RunAt: strip.RunAt})
	return xxh3.HashSeed(lines, sum)
}

// drawSample runs the loops that serve chance, which no rule changes.
func (k *Kernel) drawSample() uint64 {
	const size, stride = 2 * widest, 2*widest + DrawSlack
	b := k.NewBoard(rule.Life)
	defer b.Release()
	c, _ := chance.New(5.0/16, 0, 1) // needs each loop that draws, and no table
	rows := make([]byte, chance.Side*stride)
	copy(rows, sample())
	strip := Strip{Left: 1, Size: size, RunAt: func(y int) Run { return RunOf(rows[y*stride:], stride, chance.Side-y) }}
	b.ShapeWithPrevious(size+2, chance.Side)
	b.Load(strip)
	b.FillSides(edge.Torus(8*size, chance.Side, 0))
	b.Step()
	b.Draw(c.Updates(), 1, image.Rect(0, 0, 8*size, chance.Side), rows, stride)
	b.UndoMarked(strip)
	b.FlipMarked(strip)
	b.Store(strip)
	return xxh3.Hash(rows)
}

// stepSampleSoups steps the same soups under every kernel, a vector of them at a time.
func (b *Board) stepSampleSoups() (sum uint64) {
	const columns = 2 * SoupColumns
	const pairCells = 2 * (columns + 2)
	var results [pairCells + 1][widest]byte
	rows, size := make([]byte, 0, (4*pairCells+1)*b.vectorSize), pairCells*b.vectorSize
	for first := 0; first < widest; first += b.vectorSize {
		rows = rows[:0]
		for cell := range 4 * pairCells {
			rows = append(rows, sample()[cell*widest+first:][:b.vectorSize]...)
		}
		clear(b.SoupChanges())
		b.StepSoups(rows, rows[size:], rows[2*size:], rows[3*size:], columns)
		stepped := append(rows[3*size:], b.SoupChanges()...)
		for i := range results {
			copy(results[i][first:], stepped[i*b.vectorSize:][:b.vectorSize])
		}
	}
	for i := range results {
		sum = xxh3.HashSeed(results[i][:], sum)
	}
	return sum
}

func (b *Board) stepSampleBlocks() (sum uint64) {
	const stride = 128
	for i := range 9 {
		b.LoadChunk(i/3*ChunkBlocks, i%3, sample()[i%3*BlockSide*stride+i/3*ChunkReads:], stride)
	}
	var places [2 * MostLanes]Place
	var reaches [2 * MostLanes]Reach
	for i := range MostLanes {
		places[i] = PlaceOf(i+1, 1)
	}
	for first := 0; first < MostLanes; first += b.Lanes() {
		b.StepBlocks(0, (*[MostLanes]Place)(places[first:]), 1, nil, (*[MostLanes]Reach)(reaches[first:]))
	}
	for _, reach := range reaches[:MostLanes] {
		sum = 31*sum + uint64(reach)
	}
	var rows PlainRows
	for x := 0; x < MostLanes; x += ChunkBlocks {
		b.StoreChunk(1, places[x], &rows, x)
	}
	for y := range rows {
		sum = xxh3.HashSeed(rows[y][:MostLanes*BlockSide/8], sum)
	}
	return sum
}

func (b *Board) stepSampleLeaves() (sum uint64) {
	var leaves [MostLeafLanes + 3]Leaf
	for i := range len(leaves) * len(Leaf{}) {
		leaves[i/len(Leaf{})][i%len(Leaf{})] = binary.LittleEndian.Uint64(sample()[8*i:])
	}
	var squares [MostLeafLanes][4]*Leaf
	var centres [MostLeafLanes]Leaf
	for i := range squares {
		squares[i] = [4]*Leaf{&leaves[i], &leaves[i+1], &leaves[i+2], &leaves[i+3]}
	}
	for first := 0; first < len(squares); first += b.LeafLanes() {
		b.StepLeaves(squares[first:][:b.LeafLanes()], 1, centres[first:])
	}
	for _, centre := range centres {
		for _, rows := range centre {
			sum = 31*sum + rows
		}
	}
	return sum
}

package kernel

import (
	"fmt"
	"math/rand/v2"

	"github.com/zeebo/xxh3"

	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// Check compares the kernel with the portable one on a small random board, the
// first time that it is called. It guards against a CPU, hypervisor or emulator
// that claims instructions which it gets wrong.
func (k *Kernel) Check() error { return k.checked() }

func (k *Kernel) checkAgainst(reference *Kernel) error {
	dayAndNight := rule.FromCounts(0b111001000, 0b111011000)
	for _, r := range []rule.Rule{rule.Life, dayAndNight} {
		if k.exercise(r) != reference.exercise(r) {
			return fmt.Errorf("the %s kernel gives wrong cells on this CPU; choose the portable kernel, and please report this", k.name)
		}
	}
	return nil
}

// exercise runs every loop that writes, and returns a checksum of the results.
func (k *Kernel) exercise(r rule.Rule) (sum uint64) {
	const lineSize, rows = 72, 32
	lines := make([]byte, lineSize*rows)
	_, _ = rand.NewChaCha8([32]byte{}).Read(lines) // never fails
	strip := Strip{Left: 1, Size: lineSize, RunAt: func(y int) Run { return RunOf(lines[y*lineSize:], lineSize, rows-y) }}

	b := k.NewBoard(r)
	defer b.Release()
	b.Shape(lineSize+2, rows)
	b.Load(strip)
	for range 4 {
		b.FillSides(edge.Torus(8*lineSize, rows, 0))
		b.Step()
		sum += uint64(b.Count(Region{Left: 8, Width: 8 * lineSize, Height: rows}))
	}
	b.Store(strip)
	b.CopyLines(1-LinesAtOnce, -8, lineSize+16, lines, lineSize)
	b.CopyLines(1, -8, lineSize+16, lines[LinesAtOnce*lineSize:], lineSize)
	b.StepLines(0, Strip{Size: lineSize, RunAt: strip.RunAt})
	return sum + xxh3.Hash(lines) + b.exerciseBlocks() + b.exerciseSoups()
}

// exerciseSoups steps the same soups under every kernel, a vector of them at a time.
func (b *Board) exerciseSoups() uint64 {
	var cells [4 * 2 * (SoupColumns + 2)][widest]byte // four pairs of rows
	random := rand.NewChaCha8([32]byte{})
	for i := range cells {
		_, _ = random.Read(cells[i][:]) // never fails
	}
	var results [len(cells)/4 + 1][widest]byte
	for first := 0; first < widest; first += b.vectorSize {
		var rows []byte
		for i := range cells {
			rows = append(rows, cells[i][first:][:b.vectorSize]...)
		}
		size := len(rows) / 4
		clear(b.SoupChanges())
		b.StepSoups(rows, rows[size:], rows[2*size:], rows[3*size:], SoupColumns)
		rows = append(rows[3*size:], b.SoupChanges()...)
		for i := range results {
			copy(results[i][first:], rows[i*b.vectorSize:][:b.vectorSize])
		}
	}
	var sum uint64
	for i := range results {
		sum = xxh3.HashSeed(results[i][:], sum)
	}
	return sum
}

func (b *Board) exerciseBlocks() (sum uint64) {
	const stride = 128
	lines := make([]byte, 3*BlockSide*stride)
	_, _ = rand.NewChaCha8([32]byte{}).Read(lines) // never fails
	for i := range 9 {
		b.LoadChunk(i/3*ChunkBlocks, i%3, lines[i%3*BlockSide*stride+i/3*ChunkReads:], stride)
	}
	var places [2 * MostLanes]Place
	var reaches [2 * MostLanes]Reach
	for i := range MostLanes {
		places[i] = PlaceOf(i+1, 1)
	}
	for first := 0; first < MostLanes; first += b.Lanes() {
		b.StepBlocks(0, (*[MostLanes]Place)(places[first:]), BlockMargin, nil, (*[MostLanes]Reach)(reaches[first:]))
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

package worker_test

import (
	"flag"
	"os"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/ruletest"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

// TestMain seeds the property tests. Pass -rapid.seed to explore others.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// fataler is what testing.T and rapid.T share.
type fataler = rapid.TB

func check(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newTorus(t fataler, width, height int) *tile.Torus {
	torus, err := tile.New(width, height)
	check(t, err)
	return torus
}

func newPool(t fataler, torus *tile.Torus, options worker.Options) *worker.Pool {
	pool, err := worker.New(torus, options)
	check(t, err)
	return pool
}

func parseRule(t fataler, text string) tile.Rule {
	rule, err := tile.ParseRule(text)
	check(t, err)
	return rule
}

// copyInto copies a torus onto another, or onto a band of one.
func copyInto(to, from *tile.Torus) *tile.Torus {
	row := make([]byte, (from.Width()+7)/8)
	for y := range from.Height() {
		from.Row(y, row)
		to.SetRow(y, row)
	}
	to.SetRule(from.Rule())
	to.SetGeneration(from.Generation())
	return tiletest.WithEdges(tiletest.Must(to, to.SetChance(from.Chance())), from.Edges())
}

func clone(t fataler, torus *tile.Torus) *tile.Torus {
	return copyInto(newTorus(t, torus.Width(), torus.Height()), torus)
}

// place draws the body of an RLE pattern with its top left at (left, top).
func place(torus *tile.Torus, left, top int, rle string) *tile.Torus {
	x, y, digits := left, top, ""
	for _, token := range rle {
		if strings.ContainsRune("0123456789", token) {
			digits += string(token)
			continue
		}
		count, _ := strconv.Atoi(digits)
		for range max(count, 1) {
			if token == '$' {
				x, y = left, y+1
				continue
			}
			torus.Set(x, y, token == 'o')
			x++
		}
		digits = ""
	}
	return torus
}

// expect fails unless the torus has the board's cells and generation.
func expect(t fataler, torus *tile.Torus, board *naive.Board) {
	t.Helper()
	want := newTorus(t, torus.Width(), torus.Height())
	board.CopyTo(want)
	expectSame(t, torus, want)
}

func expectSame(t fataler, got, want *tile.Torus) {
	t.Helper()
	if got.Generation() != want.Generation() {
		t.Fatalf("at generation %d, want %d", got.Generation(), want.Generation())
	}
	if got.Digest() == want.Digest() && got.Population() == want.Population() {
		return
	}
	for y := range want.Height() {
		for x := range want.Width() {
			if got.Alive(x, y) != want.Alive(x, y) {
				t.Fatalf("generation %d: cell (%d,%d) is %v", got.Generation(), x, y, got.Alive(x, y))
			}
		}
	}
	t.Fatalf("generation %d: bits are set past the width", got.Generation())
}

// anyRule draws Life half of the time.
func anyRule(t *rapid.T) tile.Rule {
	if rapid.Bool().Draw(t, "life") {
		return tile.Life()
	}
	return tiletest.RuleOf(ruletest.Totalistic(anyRandom(t)))
}

// everyNth is a census that keeps what it is told.
type everyNth struct {
	n       int64
	records [][2]int64
}

func (c *everyNth) Next(after int64) int64 { return (after/c.n + 1) * c.n }

func (c *everyNth) Record(generation, population int64) error {
	c.records = append(c.records, [2]int64{generation, population})
	return nil
}

// stepNaively steps a board, and takes its census.
func stepNaively(board *naive.Board, from, to int64, census *everyNth) {
	for g := from + 1; g <= to; g++ {
		if board.Step(1); g%census.n == 0 {
			census.records = append(census.records, [2]int64{g, board.Population()})
		}
	}
}

func expectRecords(t fataler, got, want *everyNth) {
	t.Helper()
	if len(got.records) != len(want.records) {
		t.Fatalf("%d populations, want %d", len(got.records), len(want.records))
	}
	for i, record := range want.records {
		if got.records[i] != record {
			t.Fatalf("generation and population are %v, want %v", got.records[i], record)
		}
	}
}

const (
	glider         = "bo$2bo$3o"
	rPentomino     = "b2o$2o$bo"
	diehard        = "6bo$2o$bo3b3o"
	lightweight    = "bo2bo$o$o3bo$4o"
	blinker        = "3o"
	block          = "2o$2o"
	pulsar         = "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o"
	mold           = "3b2o$2bo2bo$o2bobo$4bo$ob2o$bo"
	octagon        = "3b2o$2bo2bo$bo4bo$o6bo$o6bo$bo4bo$2bo2bo$3b2o"
	figureEight    = "3o$3o$3o$3b3o$3b3o$3b3o"
	tumbler        = "bo5bo$obo3bobo$o2bobo2bo$2bo3bo$2b2ob2o"
	pentadecathlon = "2bo4bo$2ob4ob2o$2bo4bo"
	queenBee       = "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo"
)

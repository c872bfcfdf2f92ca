package kernel

import (
	"fmt"
	"image"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// BenchmarkBoard times the loops alone, on boards that fit the L1 and L2 caches.
func BenchmarkBoard(b *testing.B) {
	highLife := rule.FromCounts(1<<3|1<<6, 1<<2|1<<3)
	for _, k := range available {
		for _, shape := range [][2]int{{34, 256}, {64, 384}, {144, 1152}, {320, 1952}, {514, 1088}} {
			rowSize, rows := shape[0], shape[1]
			run := func(name string, r rule.Rule, do func(*Board)) {
				b.Run(fmt.Sprintf("%s/%dx%d/%s", k.name, 8*rowSize, rows, name), func(b *testing.B) {
					board := k.NewBoard(r)
					defer board.Release()
					board.Shape(rowSize, rows)
					for b.Loop() {
						do(board)
					}
					b.ReportMetric(float64(8*rowSize*rows)*float64(b.N)/float64(b.Elapsed()), "Gcups")
				})
			}
			run("life", rule.Life, (*Board).Step)
			run("highlife", highLife, (*Board).Step)
			run("count", rule.Life, func(board *Board) { board.Count(Region{Width: 8 * rowSize, Height: rows}) })
		}
	}
}

// BenchmarkBlocks steps every other block of a board, to compare with BenchmarkBoard.
func BenchmarkBlocks(b *testing.B) {
	for _, k := range available {
		b.Run(k.name, func(b *testing.B) {
			board := k.NewBoard(rule.Life)
			defer board.Release()
			const count = 24 * 48
			var places [count + MostLanes]Place
			for i := range count {
				places[i] = PlaceOf(1+2*(i%24), 1+i/24)
			}
			reaches := new([MostLanes]Reach)
			for b.Loop() {
				for first := 0; first < count; first += board.Lanes() {
					board.StepBlocks(0, (*[MostLanes]Place)(places[first:]), BlockMargin, nil, reaches)
				}
			}
			b.ReportMetric(count*BlockSide*BlockSide*BlockMargin*float64(b.N)/float64(b.Elapsed()), "Gcups")
		})
	}
}

func BenchmarkDraw(b *testing.B) {
	const side, stride = 4096, 4096/8 + DrawSlack + memory.CacheLine
	rows := memory.Allocate(chance.Side * stride)
	for _, k := range available {
		for _, rate := range []float64{0.5, 3.0 / 32, 0.9} {
			b.Run(fmt.Sprint(k.name, "/", rate), func(b *testing.B) {
				c, _ := chance.New(rate, 0, 1)
				board, field, generation := k.NewBoard(rule.Life), c.Updates(), int64(0)
				for ; b.Loop(); generation++ {
					board.Draw(field, generation, image.Rect(0, 0, side, chance.Side), rows, stride)
				}
				b.ReportMetric(float64(generation)*side*chance.Side/float64(b.Elapsed()), "cells/ns")
			})
		}
	}
}

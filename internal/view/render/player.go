package render

import (
	"context"
	"fmt"
	"image"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/view/raster"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

// A player takes a torus from frame to frame.
type player struct {
	torus    *tile.Torus
	engine   worker.Options
	progress *progress.Line
	pool     *worker.Pool // nil until there is something to step
}

func (p *player) close() {
	if p.pool != nil {
		p.pool.Close()
	}
}

// play calls visit with the torus at each frame of a timeline.
func (p *player) play(ctx context.Context, timeline Timeline, visit func()) (err error) {
	if timeline.To == p.torus.Generation() {
		visit()
		return nil
	}
	if p.pool == nil {
		if p.pool, err = worker.New(p.torus, p.engine); err != nil {
			return err
		}
	}
	if p.progress != nil {
		pace := progress.NewPace(p.torus.Generation(), time.Now())
		defer p.progress.Show(func() string {
			generation := p.pool.Status().Generation
			pace.Update(generation, time.Now())
			return fmt.Sprintf("generation %d of %d, %s", generation, timeline.To, pace.Left(timeline.To))
		})()
	}
	for generation := range timeline.generations() {
		if err := p.pool.Run(ctx, generation); err != nil {
			return err
		}
		visit()
	}
	return nil
}

// liveBox returns the box that holds the live cells of every frame, and leaves
// the torus at the first. Stepping twice takes far less memory than keeping
// the cells of each frame until the box is known.
func (p *player) liveBox(ctx context.Context, timeline Timeline) (image.Rectangle, error) {
	t := p.torus
	var box image.Rectangle
	var firstRows map[int][]byte
	err := p.play(ctx, timeline, func() {
		box = box.Union(raster.LiveBox(t))
		if t.Generation() == timeline.From && timeline.To > timeline.From {
			firstRows = copyRows(t, box)
		}
	})
	if err != nil || timeline.To == timeline.From {
		return box, err
	}
	dead := newRow(t)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		t.SetRow(y, dead)
	}
	for y, row := range firstRows {
		t.SetRow(y, row)
	}
	t.SetGeneration(timeline.From)
	return box, nil
}

func copyRows(t *tile.Torus, box image.Rectangle) map[int][]byte {
	rows := make(map[int][]byte, box.Dy())
	for y := box.Min.Y; y < box.Max.Y; y++ {
		rows[y] = newRow(t)
		t.Row(y, rows[y])
	}
	return rows
}

func newRow(t *tile.Torus) []byte { return make([]byte, (t.Width()+7)/8) }

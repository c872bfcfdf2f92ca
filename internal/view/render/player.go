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
	live     *raster.Tracker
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
	var box image.Rectangle
	visit := func() { box = box.Union(p.live.Box()) }
	if err := p.play(ctx, Timeline{timeline.From, timeline.From, 1}, visit); err != nil || timeline.To == timeline.From {
		return box, err
	}
	first, err := p.live.Copy(raster.FreeMemory(p.torus))
	if err != nil {
		return box, fmt.Errorf("%w; name the cells to draw, with --region X,Y,WxH", err)
	}
	if err := p.play(ctx, timeline, visit); err != nil {
		return box, err
	}
	p.live.Restore(first)
	return box, nil
}

// shade reads a region. Tracking reads all that is alive, so it pays only for a
// region that is much of a torus that is being stepped.
func (p *player) shade(region image.Rectangle, block image.Point) *image.Alpha {
	if region.Dx()*region.Dy() > p.torus.Width()*p.torus.Height()/2 && p.pool != nil {
		return p.live.Shade(region, block)
	}
	return raster.Shade(p.torus, region, block)
}

package render

import (
	"context"
	"fmt"
	"image"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/view/scene"
)

// A player takes a scene from frame to frame.
type player struct {
	scene    scene.Scene
	progress *progress.Line
}

// play calls visit with the scene at each frame of a timeline.
func (p *player) play(ctx context.Context, timeline Timeline, visit func()) error {
	if timeline.To == p.scene.Generation() {
		visit()
		return nil
	}
	if err := p.scene.Start(); err != nil {
		return err
	}
	if p.progress != nil {
		pace := progress.NewPace(p.scene.Generation(), time.Now())
		defer p.progress.Show(func() string {
			generation := p.scene.Reached()
			pace.Update(generation, time.Now())
			return fmt.Sprintf("generation %d of %d, %s", generation, timeline.To, pace.Left(timeline.To))
		})()
	}
	for generation := range timeline.generations() {
		if err := p.scene.Run(ctx, generation); err != nil {
			return err
		}
		visit()
	}
	return nil
}

// liveBox returns the box that holds the live cells of every frame, and leaves
// the scene at the first. Stepping twice takes far less memory than keeping
// the cells of each frame until the box is known.
func (p *player) liveBox(ctx context.Context, timeline Timeline) (image.Rectangle, error) {
	var box image.Rectangle
	visit := func() { box = box.Union(p.scene.Box()) }
	if err := p.play(ctx, Timeline{timeline.From, timeline.From, 1}, visit); err != nil || timeline.To == timeline.From {
		return box, err
	}
	restore, err := p.scene.Remember()
	if err != nil {
		return box, fmt.Errorf("%w; name the cells to draw, with --region X,Y,WxH", err)
	}
	if err := p.play(ctx, timeline, visit); err != nil {
		return box, err
	}
	restore()
	return box, nil
}

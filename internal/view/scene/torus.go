package scene

import (
	"context"
	"fmt"
	"image"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/view/raster"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

type onTorus struct {
	torus   *tile.Torus
	live    *raster.Tracker
	tracked bool // whether the tracker is asked about every frame anyway
	options worker.Options
	pool    *worker.Pool
}

// OfTorus returns a scene that steps t in place.
func OfTorus(t *tile.Torus, options worker.Options) Scene {
	return &onTorus{torus: t, live: raster.Track(t), options: options}
}

func (s *onTorus) Bounds() image.Rectangle { return raster.Whole(s.torus) }
func (s *onTorus) Wraps() bool             { return raster.Wraps(s.torus) }
func (s *onTorus) CheckRegion(region image.Rectangle) error {
	return raster.CheckRegion(s.torus, region)
}
func (s *onTorus) Generation() int64                       { return s.torus.Generation() }
func (s *onTorus) Box() image.Rectangle                    { return s.live.Box() }
func (s *onTorus) FreeMemory() int64                       { return raster.FreeMemory(s.torus) }
func (s *onTorus) Run(ctx context.Context, to int64) error { return s.pool.Run(ctx, to) }
func (s *onTorus) Reached() int64                          { return s.pool.Status().Generation }

func (s *onTorus) Names() (grid, rule string) {
	if grid = s.torus.Edges(); s.Wraps() {
		grid = fmt.Sprintf("%dx%d", s.torus.Width(), s.torus.Height())
	}
	return grid, s.torus.Rule().String()
}

func (s *onTorus) Population() plane.Count {
	s.tracked = true
	return plane.Count{Low: uint64(s.live.Population())}
}

// Shade reads a region. Tracking reads all that is alive, so it pays only for a
// region that is much of a torus that is being stepped.
func (s *onTorus) Shade(region image.Rectangle, block image.Point) *image.Alpha {
	if s.tracked || region.Dx()*region.Dy() > s.torus.Width()*s.torus.Height()/2 && s.pool != nil {
		return s.live.Shade(region, block)
	}
	return raster.Shade(s.torus, region, block)
}

func (s *onTorus) Start() (err error) {
	if s.pool == nil {
		s.pool, err = worker.New(s.torus, s.options)
	}
	return err
}

func (s *onTorus) Remember() (restore func(), err error) {
	present, err := s.live.Copy(s.FreeMemory())
	return func() { s.live.Restore(present) }, err
}

func (s *onTorus) Close() {
	if s.pool != nil {
		s.pool.Close()
	}
}

package scene

import (
	"context"
	"image"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/view/raster"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

type onPlane struct {
	cells   *plane.Editable
	options worker.Options
	pool    *worker.PlanePool
}

// OfPlane returns a scene that starts from p.
func OfPlane(p plane.Plane, options worker.Options) Scene {
	s := &onPlane{cells: new(plane.Editable), options: options}
	s.cells.Store(p)
	return s
}

func (s *onPlane) Bounds() image.Rectangle                 { return frame.ToImage(plane.Everywhere()) }
func (s *onPlane) Wraps() bool                             { return false }
func (s *onPlane) CheckRegion(image.Rectangle) error       { return nil }
func (s *onPlane) Names() (grid, rule string)              { return "plane", s.cells.Load().Rule.String() }
func (s *onPlane) Generation() int64                       { return s.cells.Load().Generation }
func (s *onPlane) Population() plane.Count                 { return s.cells.Load().Population() }
func (s *onPlane) Box() image.Rectangle                    { return frame.ToImage(s.cells.Load().Box()) }
func (s *onPlane) FreeMemory() int64                       { return max(memory.Limit()-s.cells.Load().Bytes(), 0) }
func (s *onPlane) Run(ctx context.Context, to int64) error { return s.pool.Run(ctx, to) }
func (s *onPlane) Reached() int64                          { return s.pool.Status().Generation }

func (s *onPlane) Shade(region image.Rectangle, block image.Point) *image.Alpha {
	return raster.ShadePlane(s.cells.Load(), region, block)
}

func (s *onPlane) Start() (err error) {
	if s.pool == nil {
		s.pool, err = worker.NewPlanePool((*tile.Plane)(s.cells), s.options)
	}
	return err
}

func (s *onPlane) Remember() (restore func(), err error) {
	present := s.cells.Load()
	return func() { s.cells.Store(present) }, nil
}

func (s *onPlane) Close() {
	if s.pool != nil {
		s.pool.Close()
	}
}

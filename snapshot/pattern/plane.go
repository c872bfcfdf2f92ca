package pattern

import (
	"errors"
	"image"
	"io"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/encode"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/tile"
)

// LoadPlane is [ReadPlane] for the file at path.
func LoadPlane(path string, options Options) (*tile.Plane, error) {
	return load(path, options, ReadPlane)
}

// SavePlane is [Save] for a plane. Macrocell, whose extension is .mc, suits any pattern.
func SavePlane(path string, p *tile.Plane) error {
	return save(path, func(w io.Writer, options WriteOptions) error { return WritePlane(w, p, options) })
}

// ReadPlane reads a pattern onto the infinite plane, at the cost of its content,
// however large its box. The Info is what [Inspect] would give if a torus could have
// any size.
//
// A file that states a size, as a matrix or a picture does, is an error unless
// Options.Edges is "T0,0". Options.Width and Height must be zero, and New is not used.
func ReadPlane(r io.Reader, options Options) (*tile.Plane, Info, error) {
	options.New = tile.New // for a whole grid, on its way to the plane
	c := &canvas{options: options, toPlane: true}
	if err := decode(r, c); err != nil {
		return nil, Info{}, err
	}
	p, err := c.plane()
	if err != nil {
		return nil, Info{}, err
	}
	p.Generation = c.info.Generation
	result := tile.NewPlane()
	(*plane.Editable)(result).Store(p)
	result.SetRule(c.info.Rule)
	return result, c.info, nil
}

// WritePlane writes p to w. Of the formats, RLE and Macrocell keep the rule, the
// generation and the position, and Life106 the position. Macrocell costs the
// pattern's distinct squares, those two its live cells, and the rest the area of
// their box.
func WritePlane(w io.Writer, p *tile.Plane, options WriteOptions) error {
	return encode.Plane(w, (*plane.Editable)(p).Load(), plane.Rect{}, encode.Options{Format: string(options.Format)})
}

// checkUnbounded stops [ReadPlane] as soon as the file or the options give a size.
func (c *canvas) checkUnbounded() error {
	size, _ := c.size()
	if c.toPlane && (size != image.Point{} || c.whole && !c.asked.IsPlane) {
		return invalid("%w", golly.ErrBounded)
	}
	return nil
}

// plane returns the cells that [ReadPlane] has read, however they came.
func (c *canvas) plane() (p plane.Plane, err error) {
	switch {
	case c.quadtree != nil:
		return *c.quadtree, nil
	case c.whole:
		p, err = frame.ToPlane((*cells.Grid)(c.torus), c.info.Corner)
	default:
		p, err = c.builder.Plane()
	}
	if errors.Is(err, plane.ErrRange) {
		return p, invalid("%w", err)
	}
	return p, asMemoryError(err)
}

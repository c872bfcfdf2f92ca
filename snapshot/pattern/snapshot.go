package pattern

import (
	"errors"
	"image"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/tile"
)

// This file puts lifebatch's own format, which package snapfile has, among the others.

func recogniseSnapshot(in *input) (readPlan, error) {
	header, err := snapfile.ReadHeader(in)
	return readPlan{format: Snapshot, binary: true, decode: func(in *input, c *canvas) error {
		return snapshotError(decodeSnapshot(in, c, header))
	}}, snapshotError(err)
}

func decodeSnapshot(in *input, c *canvas, header snapfile.Header) error {
	c.rule, c.hasRule, c.info.Generation = &header.Rule, true, header.Generation
	if header.IsPlane() {
		p, _, err := snapfile.ReadPlane(in)
		if err != nil {
			return err
		}
		return c.setQuadtree(p)
	}
	c.stated = golly.Bounds{Topology: header.Topology, Size: image.Pt(header.Width, header.Height)}
	if c.options.Edges == "" {
		c.asked.Topology = header.Topology // a size can only confirm the snapshot's
	}
	if err := c.beginWhole(header.Width, header.Height); err != nil || c.torus == nil {
		return err
	}
	return snapfile.ReadInto(in, c.torus)
}

func snapshotError(err error) error {
	switch {
	case errors.Is(err, snapfile.ErrDamaged), errors.Is(err, snapfile.ErrNewer):
		return invalid("%w", err)
	case errors.Is(err, plane.ErrMemory) && !errors.Is(err, tile.ErrSize):
		return asMemoryError(err)
	}
	return err
}

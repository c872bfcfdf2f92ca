package encode

import (
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/store/macrocell"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
)

func encodeMacrocell(out *output) {
	if out.torus == nil {
		out.err = macrocell.Write(out, out.plane)
		return
	}
	p, err := frame.ToPlane((*cells.Grid)(out.torus), out.corner)
	if out.err = err; err == nil {
		out.err = macrocell.WriteBounded(out, p, out.suffix)
	}
}

func encodeSnapshot(out *output) {
	if out.torus != nil && out.suffix != "" {
		out.err = snapfile.Write(out, out.torus)
		return
	}
	p := out.plane
	if out.torus != nil {
		p, out.err = frame.ToPlane((*cells.Grid)(out.torus), out.corner)
	}
	if out.err == nil {
		out.err = snapfile.WritePlane(out, p, out.frame)
	}
}

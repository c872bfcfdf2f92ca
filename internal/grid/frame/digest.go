package frame

import (
	"encoding/hex"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// Digest returns the digest of a grid that has the frame's cells, without making
// one. For a frame too large to be a grid it returns [plane.Plane.Digest].
func Digest(p plane.Plane, frame plane.Rect) string {
	digest := p.Digest()
	if Fits(frame) {
		var total cells.Tally
		row := cells.NewRowTally(0)
		for at, piece := range Pieces(p, frame, make([]byte, 64<<10)) {
			if row.Add(piece); int64(at.X+8*len(piece)) >= frame.Width {
				total.Add(row.Tally())
				row = cells.NewRowTally(at.Y + 1)
			}
		}
		digest = total.Digest(int(frame.Width), int(frame.Height))
	}
	return hex.EncodeToString(digest[:])
}

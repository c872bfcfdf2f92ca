package encode

import (
	"fmt"
	"image"
	"strconv"

	"github.com/lifebatch/lifebatch/internal/store/bitrow"
)

const rleLineLength = 70

func encodeRLE(out *output) {
	box, rule := image.Rect(0, 0, out.width, out.height), out.plane.Rule.String()
	if out.suffix != "" {
		box, rule = out.liveBounds(), rule+":"+out.suffix
	}
	position := out.corner.Add(box.Min)
	fmt.Fprintf(out, "#CXRLE Pos=%d,%d Gen=%d\nx = %d, y = %d, rule = %s\n",
		position.X, position.Y, out.plane.Generation, box.Dx(), box.Dy(), rule)

	var line []byte
	put := func(count int, char byte) {
		if count == 0 {
			return
		}
		start := len(line)
		if count >= 10 {
			line = strconv.AppendInt(line, int64(count), 10)
		} else {
			// A count of 1 is left out, by arithmetic because a branch could not be predicted.
			line = append(line, '0'+byte(count))[:start+(count+14)/16]
		}
		if line = append(line, char); len(line) > rleLineLength {
			out.Write(line[:start])
			out.WriteByte('\n')
			line = append(line[:0], line[start:]...)
		}
	}
	// A run may go on in the next piece, so its length is put only when a gap follows.
	at, live := box.Min, 0
	for start, length := range out.runs() {
		if start != at {
			put(live, 'o')
			if live = 0; start.Y > at.Y {
				put(start.Y-at.Y, '$')
				at = image.Pt(box.Min.X, start.Y)
			}
			put(start.X-at.X, 'b')
		}
		at.X, live = start.X+length, live+length
	}
	put(live, 'o')
	put(1, '!')
	out.Write(append(line, '\n'))
}

func (out *output) liveBounds() (bounds image.Rectangle) {
	for at, piece := range out.pieces() {
		left, right := bitrow.LiveSpan(piece)
		bounds = bounds.Union(image.Rect(left, 0, right, 1).Add(at))
	}
	return bounds
}

package snapfile

import (
	"bufio"
	"io"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/tile"
)

// SavePBM writes the image that a snapshot decompresses to, whole or not at all.
// It is collective: each rank writes its own band.
func SavePBM(fsys vfs.FS, path string, t *tile.Torus) error {
	g := (*cells.Grid)(t)
	top, end := g.Band()
	header, offset := pbmHeader(g.Width(), g.Height()), int64(0)
	if top > 0 {
		header, offset = "", int64(len(header))+int64(top)*int64(g.PackedSize())
	}
	writeRows := func(w io.Writer) error {
		buffered, buffer := bufio.NewWriterSize(w, frameBytes), g.NewPieceBuffer()
		buffered.WriteString(header)
		for y := top; y < end; y++ {
			for piece := range g.Pieces(y, buffer) {
				if _, err := buffered.Write(piece); err != nil {
					return err
				}
			}
		}
		return buffered.Flush()
	}
	return writeShared(fsys, g.Comm(), path, func(file io.WriterAt) error {
		return writePart(file, g.Comm(), offset, writeRows)
	}, nil)
}

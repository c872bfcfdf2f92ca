package render

import (
	"bytes"
	"image"
	"image/gif"
	"io"
)

// A gifStream writes a looping GIF a frame at a time, where package gif needs all frames
// at once. It has that package encode each as a file of its own, and joins the middles:
//
//	header, screen and palette | delay and image | trailer
//
// All frames must have the same size and palette.
type gifStream struct {
	out    io.Writer
	delay  int
	frames int
	file   bytes.Buffer
}

const (
	gifLoopForever = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	gifTrailer     = ";"
)

func (g *gifStream) add(frame *image.Paletted) error {
	g.file.Reset()
	err := gif.EncodeAll(&g.file, &gif.GIF{
		Image: []*image.Paletted{frame}, Delay: []int{g.delay},
		Config: image.Config{ColorModel: frame.Palette, Width: frame.Rect.Dx(), Height: frame.Rect.Dy()},
	})
	if err != nil {
		return err
	}
	// The low three bits of the screen's flags give the palette's length, of 3 bytes a colour.
	const flagsAt, paletteAt = 10, 13
	head := g.file.Next(paletteAt + 3*(2<<(g.file.Bytes()[flagsAt]&7)))
	if g.frames++; g.frames == 1 {
		if _, err := io.WriteString(g.out, string(head)+gifLoopForever); err != nil {
			return err
		}
	}
	_, err = g.out.Write(bytes.TrimSuffix(g.file.Bytes(), []byte(gifTrailer)))
	return err
}

func (g *gifStream) end() error {
	_, err := io.WriteString(g.out, gifTrailer)
	return err
}

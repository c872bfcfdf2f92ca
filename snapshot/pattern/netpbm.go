package pattern

import (
	"io"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

const maxGrey = 1<<16 - 1

// A netpbm is a PBM or PGM being read.
type netpbm struct {
	*input
	kind                 byte // the digit after P
	width, height, white int
	scale                *greyScale
}

func decodeNetpbm(in *input, c *canvas) error {
	p := &netpbm{input: in, white: 1}
	if err := p.readHeader(); err != nil {
		return err
	}
	if err := c.beginWhole(p.width, p.height); err != nil {
		return err
	}
	packed, err := c.budget.packedRow(p.width)
	if err != nil {
		return err
	}
	// In a PBM, 1 is black and alive, so it can be read as if 1 were white.
	p.scale = c.newGreyScale(p.white, 1, true)
	for y := range p.height {
		if err := p.readRow(packed); err == io.EOF || err == io.ErrUnexpectedEOF {
			return invalid("the picture is truncated: it ends in row %d of %d", y+1, p.height)
		} else if err != nil {
			return err
		}
		c.setPictureRow(y, packed, p.scale)
	}
	if p.skipSpace(); len(in.head(1)) > 0 {
		return invalid("there is more data than the header's %dx%d pixels", p.width, p.height)
	}
	c.endPicture(p.scale)
	return nil
}

func (p *netpbm) readHeader() (err error) {
	p.line++
	magic := p.head(3)
	if len(magic) < 3 || magic[0] != 'P' {
		return p.errorf("a PBM or PGM must start with its magic number and its size")
	}
	p.kind = magic[1]
	crlf := magic[2] == '\r'
	p.skip(2)
	field := func(value *int, name string, most int) {
		if err != nil {
			return
		}
		if *value, err = p.number(name, most); err == io.EOF || err == nil && *value == 0 {
			err = p.errorf("the %s is missing or 0", name)
		}
	}
	field(&p.width, "width", cells.MaxSide)
	field(&p.height, "height", cells.MaxSide)
	if p.kind == '2' || p.kind == '5' {
		field(&p.white, "maximum value", maxGrey)
	}
	if err != nil || p.kind < '4' {
		return err
	}
	// One space ends the header, unless its lines end in two.
	switch {
	case p.startsWith("#"):
		p.skipLine()
	case crlf && p.startsWith("\r\n"):
		p.skip(2)
	default:
		p.skip(1)
	}
	return nil
}

// skipSpace passes over spaces and comments.
func (p *netpbm) skipSpace() {
	for {
		switch char, err := p.ReadByte(); {
		case err != nil:
			return
		case char == '#':
			p.skipLine()
		case char == '\n':
			p.line++
		case !isSpace(char):
			_ = p.UnreadByte()
			return
		}
	}
}

// number reads a decimal number, which in the pixels of a P1 has one digit.
func (p *netpbm) number(name string, most int) (n int, err error) {
	p.skipSpace()
	for digits := 0; ; digits++ {
		char, err := p.ReadByte()
		switch {
		case err != nil && digits == 0:
			return 0, err
		case err != nil:
			return n, nil
		case isSpace(char) || char == '#':
			return n, p.UnreadByte()
		case !isDigit(char):
			return 0, p.errorf("unexpected %q in the %s", char, name)
		}
		if n = withDigit(n, char); n < 0 || n > most {
			return 0, p.errorf("the %s is past the limit of %d", name, most)
		}
		if p.kind == '1' && most == 1 {
			return n, nil
		}
	}
}

func (p *netpbm) readRow(packed []byte) error {
	if p.kind == '4' {
		_, err := io.ReadFull(p, packed[:(p.width+7)/8])
		return err
	}
	clear(packed)
	if p.kind == '5' {
		return p.readGreyRow(packed)
	}
	for x := range p.width {
		value, err := p.number("pixel value", p.white)
		if err != nil {
			return err
		}
		packed[x>>3] |= p.scale.light(value) << 7 >> (x & 7)
	}
	return nil
}

func (p *netpbm) readGreyRow(packed []byte) error {
	size := 1
	if p.white > 255 {
		size = 2
	}
	return p.eachBatch(p.width, size, func(x int, batch []byte) error {
		for ; len(batch) > 0; x, batch = x+1, batch[size:] {
			value := int(batch[0])
			if size == 2 {
				value = value<<8 | int(batch[1])
			}
			if value > p.white {
				return invalid("a pixel has the value %d, above the header's maximum of %d", value, p.white)
			}
			packed[x>>3] |= p.scale.light(value) << 7 >> (x & 7)
		}
		return nil
	})
}

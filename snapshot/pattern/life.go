package pattern

import (
	"bytes"
	"image"

	"github.com/lifebatch/lifebatch/internal/store/bitrow"
)

// This file has Life 1.05 and Life 1.06, which share their # lines.

const life105Alphabet = usualAlive + "."

func decodeLife105(in *input, c *canvas) error {
	var at image.Point
	packer := drawing{alive: usualAlive, dead: '.'}.newPacker()
	return in.eachLine(func(line []byte) (err error) {
		switch line = bytes.TrimSpace(line); {
		case len(line) == 0:
		case hasPrefixFold(line, "#P") && len(line) > len("#P"): // alone, it gives no position
			c.positioned = true
			at.X, at.Y, err = parsePair(string(line[2:]))
		case string(line) == "#N": // the normal rule, which is the default
			c.hasRule = true
		case isTagged(line):
			err = readTaggedLine(in.line, line, c)
		default:
			var packed []byte
			packed, err = packer.pack(line)
			for start, end := range bitrow.LiveRuns(packed) {
				for x := start; x < end; x++ {
					c.set(at.X+x, at.Y)
				}
			}
			at.Y++
		}
		return err
	})
}

func decodeLife106(in *input, c *canvas) error {
	c.positioned = true
	return in.eachLine(func(line []byte) error {
		line = bytes.TrimSpace(line)
		if len(line) == 0 {
			return nil
		}
		if isTagged(line) {
			return readTaggedLine(in.line, line, c)
		}
		x, y, err := parsePair(string(line))
		if err == nil {
			c.set(x, y)
		}
		return err
	})
}

// isTagged tells whether a trimmed line of one of Golly's formats is a comment or a # line.
func isTagged(line []byte) bool { return bytes.HasPrefix(line, []byte("#")) || isComment(line) }

// readTaggedLine takes the rule from #R.
func readTaggedLine(number int, line []byte, c *canvas) error {
	if rule, ok := ruleComment(line); ok {
		return c.stateRule(rule)
	}
	c.skip(number, line)
	return nil
}

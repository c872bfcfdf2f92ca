package edge

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/units"
)

// Suffix returns what Golly writes after a rule and a colon for a grid of that
// size, such as "K30*,20".
func (t Topology) Suffix(width, height int) string {
	if t.surface == sphere {
		return fmt.Sprintf("S%d", width)
	}
	var marks string
	if t.surface == kleinBottle {
		marks = "*"
	}
	if t.shift != 0 {
		marks += fmt.Sprintf("%+d", t.shift)
	}
	if t.sides {
		return fmt.Sprintf("%c%d,%d%s", letters[t.surface], width, height, marks)
	}
	return fmt.Sprintf("%c%d%s,%d", letters[t.surface], width, marks, height)
}

// Parse reads one of Golly's suffixes, with or without its colon. For the
// infinite plane it returns [Plain] and sides of 0. An error matches [ErrTopology].
//
// It gives a suffix the meaning that Golly does: a missing height is the width,
// a Klein bottle with no star has its left and right edges twisted, and any shift
// of a twisted side is 1 if that side is even, and none if it is odd.
func Parse(suffix string) (t Topology, width, height int, err error) {
	suffix = strings.TrimPrefix(strings.TrimSpace(suffix), ":")
	if t, width, height, err = parse(suffix); err != nil {
		return Plain, 0, 0, fmt.Errorf("%w %.60q: %w", ErrTopology, ":"+suffix, err)
	}
	return t, width, height, nil
}

func parse(suffix string) (t Topology, width, height int, err error) {
	if suffix == "" {
		return Plain, 0, 0, nil
	}
	letter := strings.Index(letters, strings.ToUpper(suffix[:1]))
	if letter < 0 {
		return t, 0, 0, fmt.Errorf("%.1q is no kind of grid; use T (torus), P (dead edges), K (Klein bottle), C (cross-surface) or S (sphere)", suffix)
	}
	t.surface = surface(letter)
	first, second, _ := strings.Cut(suffix[1:], ",")
	across, err := t.parseSide(first)
	if err != nil {
		return t, 0, 0, err
	}
	down := side{length: across.length}
	if second != "" {
		if down, err = t.parseSide(second); err != nil {
			return t, 0, 0, err
		}
	}
	width, height = across.length, down.length

	switch {
	case t.surface == sphere && width != height:
		err = fmt.Errorf("a sphere is square, so drop %.20q", ","+second)
	case min(width, height) == 0 && t.surface != torus && t.surface != bounded:
		err = fmt.Errorf("a %s needs sides of at least 1", t)
	case max(width, height) == 0:
		return Plain, 0, 0, nil
	case min(width, height) == 0:
		err = errors.New("one side of 0 makes an endless tube or strip, which is not supported; give that side a length")
	case across.twisted && down.twisted:
		err = fmt.Errorf("only one side may have a \"*\"; with both twisted it is the cross-surface :C%d,%d", width, height)
	case across.shift != 0 && down.shift != 0:
		err = fmt.Errorf("only one side may have a shift, not both %.20q and %.20q", first, second)
	}
	t.sides = down.shift != 0 || t.surface == kleinBottle && !across.twisted
	t.shift = across.shift + down.shift
	return t, width, height, err
}

// A side is what a suffix says of the width or the height.
type side struct {
	length  int
	twisted bool
	shift   int
}

func (t Topology) parseSide(text string) (s side, err error) {
	var rest string
	if s.length, rest, err = cutNumber(text); err != nil {
		return s, err
	}
	if rest, s.twisted = strings.CutPrefix(rest, "*"); s.twisted && t.surface != kleinBottle {
		return s, fmt.Errorf("the \"*\" in %.20q is a twist, which only a Klein bottle (K) may have", text)
	}
	if strings.HasPrefix(rest, "+") || strings.HasPrefix(rest, "-") {
		shift := rest
		switch s.shift, rest, err = cutNumber(shift[1:]); {
		case err != nil:
			return s, err
		case t.surface == kleinBottle && !s.twisted:
			return s, fmt.Errorf("the shift %.20q must follow the \"*\" of the twisted side", shift)
		case t.surface != torus && t.surface != kleinBottle:
			return s, fmt.Errorf("a %s cannot have the shift %.20q", t, shift)
		case s.length == 0:
			return s, fmt.Errorf("an endless side cannot have the shift %.20q", shift)
		}
		if s.shift %= s.length; s.twisted {
			s.shift = min(s.shift, 1-s.length%2)
		} else if shift[0] == '-' {
			s.shift = -s.shift
		}
	}
	if rest != "" {
		return s, fmt.Errorf("did not expect %.20q; write the edges like :T30,20, :T30+5,20 or :K30*,20", rest)
	}
	return s, nil
}

// cutNumber reads the digits that text starts with. None count as 0.
func cutNumber(text string) (number int, rest string, err error) {
	rest = strings.TrimLeft(text, "0123456789")
	digits := text[:len(text)-len(rest)]
	if number, err = strconv.Atoi("0" + digits); err != nil || number > units.MaxSide {
		return 0, "", fmt.Errorf("%.20s is more than the greatest side, %d", digits, units.MaxSide)
	}
	return number, rest, nil
}

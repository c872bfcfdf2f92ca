package pattern

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/lifebatch/lifebatch/internal/store/spool"
)

// A bare list of x y pairs looks like a matrix of two columns. A file is read as one only
// after it has failed as a matrix of the size that was given, so no matrix changes its meaning.

// decodeAsPairs reads again a text that was refused. It returns that refusal unless the
// text is a list of pairs.
func decodeAsPairs(data *spool.Spool, plan readPlan, c *canvas, refusal error) error {
	size, sizing := c.size()
	list := pairReader{titles: plan.titles}
	if plan.format == "" {
		list.titles = math.MaxInt // no line looked like a matrix's row
	}
	survey := pairSurvey{reader: list, mayBeMatrix: plan.format != ""}
	plan.format, plan.decode, plan.titles = Pairs, survey.read, 0
	err := pass(data, &budget{}, func(in *input) error { return plan.paint(in, &canvas{}) })
	switch {
	case !survey.isList(err == nil), survey.isAmbiguous() && size == image.Pt(2, survey.reader.count):
		return refusal
	case sizing != SizedByOptions || size == image.Point{}:
		if err != nil || survey.isAmbiguous() {
			return refusal
		}
		return fmt.Errorf("%w; to read it as x y pairs, counted from the top left, give a size; for the plane or a paste, first convert it to .rle with a size", refusal)
	}
	*c = canvas{options: c.options, asked: c.asked}
	plan.decode = func(in *input, c *canvas) error {
		if survey.isAmbiguous() {
			c.warnf("the file could be a matrix of 2x%d, but that is not the size given, so it is read as x y pairs", survey.reader.count)
		}
		return decodePairs(list, in, c)
	}
	return c.decode(data, plan)
}

func decodePairs(reader pairReader, in *input, c *canvas) error {
	size, _ := c.size()
	c.positioned = true
	if err := c.begin(); err != nil {
		return err
	}
	return reader.each(in, c, func(cell image.Point) error {
		if !cell.In(image.Rectangle{Max: size}) {
			return fmt.Errorf("the cell %d %d is outside the grid of %dx%d; a pair is the column and then the row, counted from 0 at the top left", cell.X, cell.Y, size.X, size.Y)
		}
		cell = cell.Add(centred(size).Min)
		c.set(cell.X, cell.Y)
		return nil
	})
}

// A pairSurvey tells a list of pairs from a faulty matrix.
type pairSurvey struct {
	reader      pairReader
	mayBeMatrix bool          // the text was recognised as one
	hasLarge    bool          // some number is neither 0 nor 1
	small       []image.Point // the distinct pairs of 0 and 1
}

func (s *pairSurvey) read(in *input, c *canvas) error {
	return s.reader.each(in, c, func(cell image.Point) error {
		if !cell.In(image.Rect(0, 0, 2, 2)) {
			s.hasLarge = true
		} else if !slices.Contains(s.small, cell) {
			s.small = append(s.small, cell)
		}
		return nil
	})
}

// isAmbiguous reports whether the pairs could as well be the rows of a matrix.
func (s *pairSurvey) isAmbiguous() bool { return s.mayBeMatrix && !s.hasLarge && !s.reader.hasHeading }

// isList judges the pairs that were read, which may be those before a faulty line.
func (s *pairSurvey) isList(isWhole bool) bool {
	switch count := s.reader.count; {
	case s.reader.hasHeading:
		return true
	case !s.mayBeMatrix:
		return count > 0
	case s.hasLarge:
		return isWhole || count > 1 // one pair above other rows is a matrix's size
	default:
		return isWhole && count > 1 && count == len(s.small) // several cells, each named once
	}
}

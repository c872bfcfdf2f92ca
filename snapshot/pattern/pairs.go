package pattern

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strconv"
	"unicode"

	"github.com/lifebatch/lifebatch/internal/store/spool"
)

// A bare list of x y pairs looks like a matrix of two columns. A file is read as one only
// after it has failed as a matrix of the size that was given, so no matrix changes its meaning.

// decodeAsPairs reads again a table that was refused. It returns that refusal unless the
// table is a list of pairs.
func decodeAsPairs(data *spool.Spool, table readPlan, c *canvas, refusal error) error {
	size, sizing := c.size()
	list := pairList{titles: table.titles}
	survey := pairSurvey{list: list}
	table.format, table.decode, table.titles = Pairs, survey.read, 0
	err := pass(data, &budget{}, func(in *input) error { return table.paint(in, &canvas{}) })
	switch {
	case !survey.isList(err == nil), !survey.hasLarge && size == image.Pt(2, survey.count):
		return refusal
	case sizing != SizedByOptions || size == image.Point{}:
		if err != nil || !survey.hasLarge {
			return refusal
		}
		return fmt.Errorf("%w; to read it as x y pairs, counted from the top left, give a size", refusal)
	}
	*c = canvas{options: c.options, asked: c.asked}
	table.decode = func(in *input, c *canvas) error {
		if !survey.hasLarge {
			c.warnf("the file could be a matrix of 2x%d, but that is not the size given, so it is read as x y pairs", len(survey.small))
		}
		return list.decode(in, c)
	}
	return c.decode(data, table)
}

// A pairSurvey tells a list of pairs from a faulty matrix.
type pairSurvey struct {
	list     pairList
	count    int
	hasLarge bool          // some number is neither 0 nor 1
	small    []image.Point // the distinct pairs of 0 and 1
}

func (s *pairSurvey) read(in *input, c *canvas) error {
	return s.list.each(in, c, func(cell image.Point) error {
		if s.count++; !cell.In(image.Rect(0, 0, 2, 2)) {
			s.hasLarge = true
		} else if !slices.Contains(s.small, cell) {
			s.small = append(s.small, cell)
		}
		return nil
	})
}

// isList judges the pairs that were read, which may be those before a faulty line. One pair
// before other rows is a matrix's size. Rows of 0 and 1 are a matrix unless they name several
// cells, each once.
func (s *pairSurvey) isList(isWhole bool) bool {
	if s.hasLarge {
		return isWhole || s.count > 1
	}
	return isWhole && s.count > 1 && s.count == len(s.small)
}

// A pairList reads the titles too, since they may name the columns or be faulty pairs.
type pairList struct{ titles int }

// rowsFirst matches a heading that puts y before x.
var rowsFirst = regexp.MustCompile(`(?i)^\W*(y|rows?)\W+(x|col(umn)?s?)\W*$`)

func (l pairList) decode(in *input, c *canvas) error {
	size, _ := c.size()
	c.positioned = true
	if err := c.begin(); err != nil {
		return err
	}
	return l.each(in, c, func(cell image.Point) error {
		if !cell.In(image.Rectangle{Max: size}) {
			return fmt.Errorf("the cell %d %d is outside the grid of %dx%d; a pair is the column and then the row, counted from 0 at the top left", cell.X, cell.Y, size.X, size.Y)
		}
		cell = cell.Add(centred(size).Min)
		c.set(cell.X, cell.Y)
		return nil
	})
}

func (l pairList) each(in *input, c *canvas, use func(image.Point) error) error {
	var fields [][]byte
	var isSwapped bool
	return in.eachLine(func(line []byte) error {
		line = bytes.TrimSpace(bytes.ReplaceAll(line, []byte("\u00a0"), []byte(" ")))
		if isComment := isMatrixComment(line); isComment || in.line <= l.titles {
			isSwapped = isSwapped || rowsFirst.Match(line)
			if !isComment && bytes.ContainsFunc(line, unicode.IsDigit) {
				c.warnf("line %d, %.40q, is not a pair of numbers, and is taken for a title", in.line, line)
			} else {
				c.skip(in.line, line)
			}
			return nil
		}
		const longest = 1 << 10 // spares the rows of a large matrix from being split
		text, _, _ := bytes.Cut(line, []byte(" #"))
		if text = bytes.TrimRight(text, " \t,;"); len(text) == 0 {
			return nil // a spreadsheet's empty row
		}
		if fields = fields[:0]; len(text) <= longest {
			fields = splitFields(fields, text, separatorOf(text))
		}
		if len(fields) != 2 {
			return fmt.Errorf("%.40q is not a pair of numbers, x and y", line)
		}
		x, errX := parseWhole(string(fields[0]))
		y, errY := parseWhole(string(fields[1]))
		if err := cmp.Or(errX, errY); err != nil {
			return err
		}
		if isSwapped {
			x, y = y, x
		}
		return use(image.Pt(x, y))
	})
}

// parseWhole also takes 3.000e+00, which is how NumPy and MATLAB save a whole number.
func parseWhole(text string) (int, error) {
	n, err := parseCoordinate(text)
	if err != nil && number.MatchString(text) {
		if value, errFloat := strconv.ParseFloat(text, 64); errFloat == nil && value == float64(int32(value)) {
			return int(value), nil
		}
	}
	return n, err
}

package chart

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"regexp"
	"slices"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/grid/apgcode"
	"github.com/lifebatch/lifebatch/internal/grid/object"
)

const (
	mostBars    = 24
	mostKinds   = 1 << 20
	longestName = 40 // characters

	// These are in points.
	barPitch, barHeight, longestBar = 30, 14, 260
	pictureSide, largestCell        = 26, 5
)

var codeStart = regexp.MustCompile(`^(x[spq][0-9]|ov_|yl[0-9]|zz_|PATHOLOGICAL)`)

// A bar is one kind of object.
type bar struct {
	code, name, sample string
	count              float64
}

// bars are drawn one under another, each as a picture, a name, a bar and a count.
type bars struct {
	list []bar
	log  bool
}

// readCensus reads the table of census, search or sweep --census.
func readCensus(t *table, options Options) (*Chart, error) {
	if options.Against != "" {
		return nil, exit.Inputf("--against is not for a table of objects")
	}
	var list []bar
	places, total, summed := map[string]int{}, 0.0, false
	var unnamed float64 // clusters
	for range t.rows("apgcode", "count") {
		b := bar{t.text("apgcode"), t.words("name"), t.words("sample"), t.whole("count")}
		if !t.filled("name") {
			b.name = ""
		}
		if b.code == object.Unsettled.Code || b.code == object.EdgeDependent.Code {
			unnamed += b.count
			continue
		}
		if place, known := places[b.code]; !codeStart.MatchString(b.code) {
			t.fail("%.40q is no apgcode; if the row is a total, delete it", b.code)
		} else if known {
			list[place].count, summed = list[place].count+b.count, true
		} else if len(list) == mostKinds {
			t.fail("there are over %d kinds of object", mostKinds)
		} else {
			places[b.code], list = len(list), append(list, b)
		}
		total += b.count
	}
	if t.err != nil {
		return nil, t.err
	} else if total == 0 && unnamed > 0 {
		return nil, exit.Inputf("it counts no objects, but only clusters that have no apgcode; run the pattern further")
	} else if total == 0 {
		return nil, exit.Inputf("every count is zero")
	}
	slices.SortFunc(list, func(a, b bar) int { return cmp.Or(cmp.Compare(b.count, a.count), cmp.Compare(a.code, b.code)) })
	c := &Chart{title: "Census of " + humanize.Commaf(total) + " objects", bars: bars{list[:min(len(list), mostBars)], options.LogX || options.LogY}}
	if len(list) > mostBars {
		c.title += fmt.Sprintf(": the commonest %d of %d kinds", mostBars, len(list))
	}
	if unnamed > 0 {
		c.title += "; clusters with no apgcode: " + humanize.Commaf(unnamed)
	}
	if summed {
		c.Notes = append(c.Notes, "rows with the same apgcode are added up; to chart one group of a sweep, keep only its rows")
	}
	return c, nil
}

// labels returns the two lines beside a bar's picture.
func (b bar) labels() (first, second string) {
	shorten := func(words string) string {
		if runes := []rune(plainText(words)); len(runes) > longestName {
			return string(runes[:longestName]) + "…"
		}
		return plainText(words)
	}
	if b.name != "" {
		first, second = b.name, b.code
	}
	return shorten(cmp.Or(first, b.code)), shorten(second)
}

// caption follows the end of a bar.
func (b bar) caption() string {
	if b.sample == "" {
		return humanize.Commaf(b.count)
	}
	return plainText(fmt.Sprintf("%s   first in %.*s", humanize.Commaf(b.count), longestName, b.sample))
}

const logNote = "Lengths are logarithmic"

// columns returns the widths of the labels, and of the bars with their captions.
func (all bars) columns() (labels, rest vg.Length) {
	for _, b := range all.list {
		first, second := b.labels()
		labels = max(labels, textStyle(10).Width(first), textStyle(8).Width(second))
		rest = max(rest, all.length(b)+widerFont*textStyle(9).Width(b.caption()))
	}
	return widerFont * labels, rest + margin/2
}

func (all bars) size() vg.Point {
	labels, rest := all.columns()
	size := vg.Point{X: pictureSide + labels + 2*margin + rest, Y: barPitch * vg.Length(len(all.list))}
	if all.log {
		size.Y += margin
	}
	return size
}

func (all bars) length(b bar) vg.Length {
	most := all.list[0].count
	if all.log { // from a half, so that a count of 1 shows
		return longestBar * vg.Length(math.Log(max(2*b.count, 1))/math.Log(2*most))
	}
	return longestBar * vg.Length(b.count/most)
}

func (all bars) draw(page draw.Canvas) {
	labels, _ := all.columns()
	write := func(points vg.Length, shade color.Color, at vg.Point, words string) {
		style := textStyle(points)
		style.Color, style.YAlign = shade, text.YCenter
		page.FillText(style, at, words)
	}
	textAt := page.Min.X + pictureSide + margin
	barAt := textAt + labels + margin
	for i, b := range all.list {
		y := page.Max.Y - barPitch*(vg.Length(i)+0.5)
		drawObject(page, b.code, vg.Point{X: page.Min.X + pictureSide/2, Y: y})
		if first, second := b.labels(); second == "" {
			write(10, color.Black, vg.Point{X: textAt, Y: y}, first)
		} else {
			write(10, color.Black, vg.Point{X: textAt, Y: y + 5}, first)
			write(8, grey, vg.Point{X: textAt, Y: y - 5}, second)
		}
		end := barAt + all.length(b)
		page.SetColor(colours[0])
		page.Fill(vg.Rectangle{Min: vg.Point{X: barAt, Y: y - barHeight/2}, Max: vg.Point{X: end, Y: y + barHeight/2}}.Path())
		write(9, color.Black, vg.Point{X: end + margin/2, Y: y}, b.caption())
	}
	if all.log {
		write(8, grey, vg.Point{X: barAt, Y: page.Min.Y + margin/2}, logNote)
	}
}

// drawObject draws the cells of an apgcode, if it has any.
func drawObject(page draw.Canvas, code string, centre vg.Point) {
	cells, err := apgcode.Decode(code)
	if err != nil || len(cells) == 0 {
		return
	}
	box := object.Shape(cells).Box()
	pitch := min(largestCell, pictureSide/vg.Length(max(box.Width, box.Height)))
	var path vg.Path
	for _, c := range cells {
		left := centre.X + pitch*(vg.Length(c.X-box.X)-vg.Length(box.Width)/2)
		top := centre.Y - pitch*(vg.Length(c.Y-box.Y)-vg.Length(box.Height)/2)
		path = append(path, vg.Rectangle{Min: vg.Point{X: left, Y: top - 0.88*pitch}, Max: vg.Point{X: left + 0.88*pitch, Y: top}}.Path()...)
	}
	page.SetColor(color.Black)
	page.Fill(path)
}

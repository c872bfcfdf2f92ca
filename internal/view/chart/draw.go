package chart

import (
	"image/color"
	"io"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A Format is a kind of picture.
type Format string

const (
	SVG Format = "svg"
	PNG Format = "png"
)

const (
	panelWidth  = 4.4 * vg.Inch
	panelHeight = 3.4 * vg.Inch
	margin      = 10 // points
	dotsPerInch = 200
	longestText = 200  // characters
	widerFont   = 1.12 // room for whatever font an SVG viewer falls back on
)

// Write draws the chart.
func (c *Chart) Write(out io.Writer, format Format) error {
	title, titleStyle := plainText(c.title), textStyle(12)
	titleStyle.XAlign, titleStyle.YAlign = text.XCenter, text.YTop
	titleHeight := titleStyle.Height(title) + margin

	size, drawBody := c.bars.size(), c.bars.draw
	if c.panels != nil {
		size, drawBody = c.panelsSize(), c.drawPanels
	}
	width := max(size.X, widerFont*titleStyle.Width(title)) + 2*margin
	height := size.Y + titleHeight + 2*margin

	var picture vg.CanvasWriterTo = vgsvg.New(width, height)
	if format == PNG {
		picture = piecewiseCanvas{vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(dotsPerInch))}}
	}
	page := draw.New(picture)
	page.SetColor(color.White)
	page.Fill(page.Rectangle.Path())
	page = draw.Crop(page, margin, -margin, margin, -margin)
	page.FillText(titleStyle, vg.Point{X: page.Center().X, Y: page.Max.Y}, title)
	drawBody(draw.Crop(page, 0, 0, 0, -titleHeight))
	if format == PNG {
		_, err := picture.WriteTo(out)
		return err
	}
	return writeSVG(out, picture)
}

// panelsSize allows for the legend beside the panels, where it can hide no data.
func (c *Chart) panelsSize() vg.Point {
	legend := c.legend()
	return vg.Point{X: max(panelWidth*vg.Length(len(c.panels)), 1.25*panelWidth) + legend.width(), Y: max(panelHeight, legend.height())}
}

func (c *Chart) drawPanels(page draw.Canvas) {
	legend := c.legend()
	legend.draw(draw.Crop(page, page.Size().X-legend.width(), 0, 0, 0))

	var plots []*plot.Plot
	for _, p := range c.panels {
		plots = append(plots, p.plot())
	}
	tiles := draw.Tiles{Rows: 1, Cols: len(plots), PadX: 2 * margin}
	for i, canvas := range plot.Align([][]*plot.Plot{plots}, tiles, draw.Crop(page, 0, -legend.width(), 0, 0))[0] {
		plots[i].Draw(canvas)
	}
}

// A piecewiseCanvas strokes a long line in short pieces. The rasteriser's time
// grows with the square of how often a path crosses a row of pixels, so the whole
// curve of an oscillator's population would take minutes.
type piecewiseCanvas struct{ vg.CanvasWriterTo }

const longestStroke = 32 // points of a path; a marker's outline has fewer

func (c piecewiseCanvas) Stroke(path vg.Path) {
	path = slices.Clone(path)
	for len(path) > longestStroke {
		c.CanvasWriterTo.Stroke(path[:longestStroke])
		// Pieces share a segment, so that the corner between them is drawn.
		path = path[longestStroke-2:]
		path[0].Type = vg.MoveComp
	}
	c.CanvasWriterTo.Stroke(path)
}

// writeSVG names fonts of the same widths for viewers that lack Liberation Sans.
func writeSVG(out io.Writer, picture io.WriterTo) error {
	var svg strings.Builder
	if _, err := picture.WriteTo(&svg); err != nil {
		return err
	}
	const family = `style="font-family:Liberation Sans`
	_, err := io.WriteString(out, strings.ReplaceAll(svg.String(), family, family+",Arial,Helvetica,sans-serif"))
	return err
}

func (p panel) plot() *plot.Plot {
	result := plot.New()
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{235}, color.Gray{235}
	result.Add(grid)
	var xs, ys []float64
	// Drawn last, the first line is on top and a guide is underneath.
	for _, l := range slices.Backward(p.lines) {
		result.Add(drawnLine{l, p})
		for _, at := range l.points {
			xs, ys = append(xs, at.x), append(ys, at.y, at.y+at.above)
			if low := at.y - at.below; low > 0 {
				ys = append(ys, low)
			}
			if l.kind == binned { // with room for a count of 1 on a logarithmic axis
				left, right := l.binEdges(at, p.x)
				xs, ys = append(xs, left, right), append(ys, 0.7)
			}
		}
	}
	p.x.fit(&result.X, xs)
	p.y.fit(&result.Y, ys)
	for _, a := range []*plot.Axis{&result.X, &result.Y} {
		a.Label.TextStyle.Font, a.Tick.Label.Font = textStyle(11).Font, textStyle(9).Font
		a.Label.Padding, a.Padding, a.Tick.Length = 4, 4, 5
	}
	return result
}

func textStyle(points vg.Length) text.Style {
	return text.Style{
		Color:   color.Black,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: points},
		Handler: plot.DefaultTextHandler,
	}
}

// plainText makes a user's words fit to draw. The canvas escapes markup, but
// would pass on control characters, which XML forbids.
func plainText(words string) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, words))
	if len(runes) > longestText {
		runes = append(runes[:longestText], '…')
	}
	return string(runes)
}

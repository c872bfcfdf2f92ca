package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// colours are Okabe and Ito's, which the colour-blind can tell apart.
var colours = []color.RGBA{
	{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255},
	{230, 159, 0, 255}, {86, 180, 233, 255}, {0, 0, 0, 255},
}

// markers tell lines apart in print. Each is a regular polygon.
var markers = []struct {
	corners      int
	turn, radius float64
}{{24, 0, 3}, {4, math.Pi / 4, 3.7}, {3, math.Pi / 2, 4}, {4, 0, 3.8}, {3, -math.Pi / 2, 4}}

// mostLines is how many pairs of a colour and a marker there are.
var mostLines = len(colours) * len(markers)

var grey = color.Gray{110}

func (l line) style() draw.LineStyle {
	style := draw.LineStyle{Color: colours[l.appearance%len(colours)], Width: 1.2}
	switch l.kind {
	case dotted:
		style.Dashes = []vg.Length{1.5, 2}
	case guide:
		style = draw.LineStyle{Color: grey, Width: 1, Dashes: []vg.Length{5, 3}}
	}
	return style
}

func drawMarker(c draw.Canvas, style draw.LineStyle, appearance int, centre vg.Point, hollow bool) {
	marker := markers[appearance%len(markers)]
	var outline vg.Path
	for i := range marker.corners {
		sin, cos := math.Sincos(marker.turn + 2*math.Pi*float64(i)/float64(marker.corners))
		corner := centre.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(vg.Length(marker.radius * 0.8)))
		if i == 0 {
			outline.Move(corner)
		} else {
			outline.Line(corner)
		}
	}
	outline.Close()
	c.SetColor(style.Color)
	if hollow {
		c.SetColor(color.White)
	}
	c.Fill(outline)
	c.SetLineStyle(draw.LineStyle{Color: style.Color, Width: 1})
	c.Stroke(outline)
}

// A drawnLine is a [plot.Plotter].
type drawnLine struct {
	line
	panel panel
}

func (d drawnLine) Plot(c draw.Canvas, p *plot.Plot) {
	if d.kind == binned {
		d.drawBins(c, p)
		return
	}
	if d.banded {
		d.drawBand(c, p)
	}
	toX, toY := p.Transforms(&c)
	points := d.points
	if d.kind == guide {
		points = subdivide(points[0], points[len(points)-1], d.panel.x)
	}
	var path []vg.Point
	for _, at := range points {
		path = append(path, vg.Point{X: toX(at.x), Y: toY(at.y)})
	}
	style := d.style()
	if d.kind != scattered {
		c.StrokeLines(style, path)
	}
	if !d.hasMarkers() {
		return
	}
	const halfCap = 2.5
	bar := draw.LineStyle{Color: style.Color, Width: 0.8}
	stride := d.panel.markerStride()
	if d.banded { // whose markers would hide the band, and only tell lines apart
		stride = (len(points)-1)/fewPoints + 1
	}
	for i := 0; i < len(points); i += stride {
		at := points[i]
		if x := path[i].X; at.below+at.above > 0 && (!d.banded || len(points) == 1) {
			low, high := toY(max(at.y-at.below, p.Y.Min)), toY(at.y+at.above)
			c.StrokeLine2(bar, x, low, x, high)
			c.StrokeLine2(bar, x-halfCap, low, x+halfCap, low)
			c.StrokeLine2(bar, x-halfCap, high, x+halfCap, high)
		}
		drawMarker(c, style, d.appearance, path[i], at.hollow)
	}
}

// subdivide follows a straight line, which one logarithmic axis bends.
func subdivide(from, to point, x axis) []point {
	const steps = 50
	points := []point{from}
	for i := 1.0; i <= steps && from.x < to.x; i++ {
		at := x.valueAt(x.place(from.x) + (x.place(to.x)-x.place(from.x))*i/steps)
		points = append(points, point{x: at, y: from.y + (to.y-from.y)*(at-from.x)/(to.x-from.x)})
	}
	return points
}

// A legend is shared by the panels, which gonum's own cannot be.
type legend []legendEntry

type legendEntry struct {
	line
	hollow bool
}

const (
	sampleWidth = 24 // points
	entryGap    = 5
)

func (c *Chart) legend() (entries legend) {
	hollow := false
	for _, p := range c.panels {
		for _, l := range p.lines {
			hollow = hollow || slices.ContainsFunc(l.points, func(at point) bool { return at.hollow })
			listed := slices.ContainsFunc(entries, func(e legendEntry) bool {
				return e.kind == l.kind && (e.appearance == l.appearance || l.kind == dotted) || l.kind == scattered && e.name == l.name
			})
			if l.name != "" && !listed {
				l.name = plainText(l.name)
				entries = append(entries, legendEntry{line: l})
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b legendEntry) int { return int(a.kind - b.kind) })
	if hollow {
		entries = append(entries, legendEntry{line{name: c.hollow}, true})
	}
	return entries
}

func legendStyle() text.Style {
	style := textStyle(9)
	style.YAlign = text.YCenter
	return style
}

func (l legend) width() (width vg.Length) {
	for _, entry := range l {
		width = max(width, margin+sampleWidth+entryGap+widerFont*legendStyle().Width(entry.name))
	}
	return width
}

func (l legend) height() (height vg.Length) {
	for _, entry := range l {
		height += legendStyle().Height(entry.name) + entryGap
	}
	return height
}

func (l legend) draw(c draw.Canvas) {
	left, top := c.Min.X+margin, c.Max.Y
	for _, entry := range l {
		height := legendStyle().Height(entry.name) + entryGap
		y, style := top-height/2, entry.style()
		if entry.hollow || entry.kind == dotted {
			style.Color = grey
		}
		if entry.kind == binned {
			entry.drawBin(c, vg.Rectangle{Min: vg.Point{X: left, Y: y - height/4}, Max: vg.Point{X: left + sampleWidth, Y: y + height/4}})
		} else if !entry.hollow && entry.kind != scattered {
			c.StrokeLine2(style, left, y, left+sampleWidth, y)
		}
		if entry.hasMarkers() {
			drawMarker(c, style, entry.appearance, vg.Point{X: left + sampleWidth/2, Y: y}, entry.hollow)
		}
		c.FillText(legendStyle(), vg.Point{X: left + sampleWidth + entryGap, Y: y}, entry.name)
		top -= height
	}
}

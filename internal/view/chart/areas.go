package chart

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// tint is a line's colour for an area, through which others show.
func (l line) tint() color.Color {
	c := colours[l.appearance%len(colours)]
	return color.NRGBA{c.R, c.G, c.B, 64}
}

// drawBand fills the area that error bars would span.
func (d drawnLine) drawBand(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	var upper, lower []vg.Point
	for _, at := range d.points {
		upper = append(upper, vg.Point{X: toX(at.x), Y: toY(at.y + at.above)})
		lower = append(lower, vg.Point{X: toX(at.x), Y: toY(max(at.y-at.below, p.Y.Min))})
	}
	slices.Reverse(lower)
	c.FillPolygon(d.tint(), append(upper, lower...))
}

// binEdges returns the values between which a point of a histogram was counted.
func (l line) binEdges(at point, x axis) (left, right float64) {
	return x.valueAt(x.place(at.x) - l.binWidth/2), x.valueAt(x.place(at.x) + l.binWidth/2)
}

func (d drawnLine) drawBins(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	for _, at := range d.points {
		left, right := d.binEdges(at, d.panel.x)
		d.drawBin(c, vg.Rectangle{Min: vg.Point{X: toX(left), Y: c.Min.Y}, Max: vg.Point{X: toX(right), Y: toY(at.y)}})
	}
}

func (l line) drawBin(c draw.Canvas, bin vg.Rectangle) {
	c.SetColor(l.tint())
	c.Fill(bin.Path())
	c.SetLineStyle(draw.LineStyle{Color: l.style().Color, Width: 0.6})
	c.Stroke(bin.Path())
}

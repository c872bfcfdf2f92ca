package raster

import (
	"image"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// fewCells is a population small enough to be counted cell by cell, however far
// apart the cells lie. fewInNode is the same for one of the nodes under a dot.
const fewCells, fewInNode = 1 << 24, 64

// widestCounted is the side of the largest node whose population surely fits an int64.
const widestCounted = 1 << 30

// ShadePlane is [Shade] for a region of the plane. It adds up the populations of whole
// nodes, and opens only those that lie across the border of a block.
//
// In a vast pattern even the borders are too long to follow. There, a node under
// half of a block's side is shared out as if its cells were spread evenly.
func ShadePlane(p plane.Plane, region image.Rectangle, block image.Point) *image.Alpha {
	shades := image.NewAlpha(image.Rectangle{Max: Blocks(region.Size(), block)})
	dots := shades.Rect.Max
	whole := nodeCounter{box: frame.ToImage(p.Box()), block: block, across: dots.X}
	if population, _ := p.Population().Int64(); population > fewCells && !frame.HasGridDigest(frame.FromImage(region.Intersect(whole.box))) {
		whole.grain = int64(min(block.X, block.Y) / 2)
	}
	const rowsAtOnce, cellsPerDot = 32, 16 // the second is what a dot costs, in a torus's terms
	root, corner := p.Root()
	inParallel(Blocks(dots, image.Pt(1, rowsAtOnce)).Y, dots.X*dots.Y*cellsPerDot, func(first, end int) {
		c := whole
		c.known = map[cutNode]int64{}
		c.live = make([]float64, dots.X*min(rowsAtOnce, dots.Y))
		for top := first * rowsAtOnce; top < min(end*rowsAtOnce, dots.Y); top += rowsAtOnce {
			rows := min(rowsAtOnce, dots.Y-top)
			c.band = region
			c.band.Min.Y += top * block.Y
			c.band.Max.Y = c.band.Min.Y + min(rows*block.Y, c.band.Dy())
			clear(c.live)
			c.add(root, corner)
			for i, count := range c.live[:rows*dots.X] {
				if count > 0 {
					shades.Pix[top*dots.X+i] = shadeOf(min(1, count/area(c.cellsOf(image.Pt(i%dots.X, i/dots.X)))))
				}
			}
		}
	})
	return shades
}

// A nodeCounter counts the live cells under each dot of some rows of a picture.
type nodeCounter struct {
	box    image.Rectangle // of the plane's live cells
	band   image.Rectangle // the cells of these rows
	block  image.Point
	across int   // dots in a row
	grain  int64 // the side of the largest node that is shared out
	live   []float64
	known  map[cutNode]int64
}

func (c *nodeCounter) add(n plane.Node, corner plane.Point) {
	if n.IsEmpty() {
		return
	}
	cells := frame.ToImage(n.Rect(corner)).Intersect(c.box)
	seen := cells.Intersect(c.band)
	if seen.Empty() {
		return
	}
	first, last := c.dotAt(seen.Min), c.dotAt(seen.Max.Sub(image.Pt(1, 1)))
	switch {
	case first == last && seen == cells:
		c.live[first.Y*c.across+first.X] += n.Population().Float64()
	case seen == cells && c.grain == 0 && n.Side() <= int64(min(c.block.X, c.block.Y, widestCounted)):
		c.addAcross(n, corner, first, last)
	case n.Level() == plane.LeafLevel:
		for leaf := n.Bits(); leaf != 0; leaf &= leaf - 1 {
			bit := bits.TrailingZeros64(leaf)
			if cell := image.Pt(int(corner.X)+bit%8, int(corner.Y)+bit/8); cell.In(c.band) {
				dot := c.dotAt(cell)
				c.live[dot.Y*c.across+dot.X]++
			}
		}
	case n.Side() <= c.grain && n.Population().Float64() > fewInNode:
		density := n.Population().Float64() / area(cells)
		for y := first.Y; y <= last.Y; y++ {
			for x := first.X; x <= last.X; x++ {
				c.live[y*c.across+x] += density * area(seen.Intersect(c.cellsOf(image.Pt(x, y))))
			}
		}
	default:
		for i := range 4 {
			c.add(n.Quadrant(i), n.CornerOf(i, corner))
		}
	}
}

// addAcross adds a node that lies under at most two dots each way.
func (c *nodeCounter) addAcross(n plane.Node, corner plane.Point, first, last image.Point) {
	side, border := n.Side(), c.cellsOf(first).Max
	x, y := int64(border.X)-corner.X, int64(border.Y)-corner.Y
	northWest, north, west := c.countBefore(n, x, y), c.countBefore(n, side, y), c.countBefore(n, x, side)
	c.live[first.Y*c.across+first.X] += float64(northWest)
	c.live[first.Y*c.across+last.X] += float64(north - northWest)
	c.live[last.Y*c.across+first.X] += float64(west - northWest)
	c.live[last.Y*c.across+last.X] += float64(c.countBefore(n, side, side) - north - west + northWest)
}

// A cutNode is the part of a node to the west of x and to the north of y.
type cutNode struct {
	plane.Node
	x, y int64
}

// countBefore returns the population of a cutNode. It remembers those of larger
// nodes, so a border across a regular pattern costs only its distinct squares.
func (c *nodeCounter) countBefore(n plane.Node, x, y int64) (count int64) {
	const leastKnownLevel, mostKnown = 7, 1 << 16
	side := n.Side()
	x, y = min(x, side), min(y, side)
	switch {
	case x <= 0 || y <= 0 || n.IsEmpty():
		return 0
	case x == side && y == side:
		count, _ = n.Population().Int64()
		return count
	case n.Level() == plane.LeafLevel:
		const firstColumn = 0x0101010101010101
		return int64(bits.OnesCount64((n.Bits() & (firstColumn * (1<<x - 1))) << (64 - 8*y)))
	case n.Level() >= leastKnownLevel:
		if known, ok := c.known[cutNode{n, x, y}]; ok {
			return known
		}
	}
	for i := range int64(4) {
		count += c.countBefore(n.Quadrant(int(i)), x-i%2*side/2, y-i/2*side/2)
	}
	if n.Level() >= leastKnownLevel {
		if len(c.known) == mostKnown {
			clear(c.known)
		}
		c.known[cutNode{n, x, y}] = count
	}
	return count
}

func (c *nodeCounter) dotAt(cell image.Point) image.Point {
	return image.Pt((cell.X-c.band.Min.X)/c.block.X, (cell.Y-c.band.Min.Y)/c.block.Y)
}

func (c *nodeCounter) cellsOf(dot image.Point) image.Rectangle {
	corner := c.band.Min.Add(Times(dot, c.block))
	return image.Rectangle{corner, corner.Add(Smaller(c.block, c.band.Max.Sub(corner)))}
}

func area(r image.Rectangle) float64 { return float64(r.Dx()) * float64(r.Dy()) }

// Package tile holds the cells of Conway's Game of Life, and of other two-state
// rules. Package worker steps them; packages snapshot and snapshot/pattern store them.
//
// A [Torus] is a grid of any width and height that fit in memory, at one bit a cell.
// Fill it with [Torus.FillSoup], [Torus.Set] or [Torus.Paste]. Its opposite edges are
// joined, unless [Torus.SetEdges] makes them dead or twists them. Cells are addressed
// as (x, y), column and row, from the top left, and both wrap.
//
// A [Plane] has no edges. It holds a pattern on the infinite plane, where coordinates
// may be negative.
//
// Each carries its [Rule] and its generation, so it is all that is needed to go on
// with a run.
package tile

package frame

import "image"

// Place reads a region of the plane as the first release did, on the torus that it made for a
// pattern: from the frame's top left, with a negative corner counted from the far edge. It
// reports false if the region does not lie within such a torus, and so is in Golly's coordinates.
func Place(region, frame image.Rectangle) (placed image.Rectangle, isWithin bool) {
	if !Fits(FromImage(frame)) {
		return region, false
	}
	whole := image.Rectangle{Max: frame.Size()}
	within := region.Add(region.Min.Mod(whole).Sub(region.Min))
	if !within.In(whole) || !region.Min.In(image.Rectangle{whole.Max.Mul(-1), whole.Max}) {
		return region, false
	}
	return within.Add(frame.Min), true
}

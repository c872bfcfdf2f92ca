// Package worker steps a [tile.Torus] on all cores.
//
// A [Pool] cuts the torus into tiles that fit a core's cache. Its workers step
// each tile many generations at a pass, with a halo of the neighbours' cells as
// deep as the pass is long, and exchange halos between passes.
//
// By default a pool also avoids work. Where the torus is mostly empty, still or
// blinking, it computes only the small blocks that change. Once the whole torus
// repeats, it goes straight to the target. The cells are always exactly those
// of stepping each one, every generation.
//
// [Run] and [Settle] do a whole job in one call. Keep a Pool to step a torus in
// stages, or to follow its progress. [RunPlane] and [PlanePool] do the same for a
// [tile.Plane].
package worker

// Package worker steps a [tile.Torus] or a [tile.Plane] on all cores.
//
// Most programs need one call:
//
//   - [Run] steps a torus to a generation.
//   - [Settle] steps it until it repeats, and finds the period.
//   - [RunPlane] steps a pattern on the infinite plane.
//
// Keep a [Pool] or a [PlanePool] to step in stages, or to follow the progress from
// another goroutine. To get the population as a run goes on, set [Options.Census].
// Package worker/batch adds snapshots, so that a long run can be resumed.
//
// # How a torus is stepped
//
// A pool cuts the torus into tiles that fit a core's cache. Its workers step each
// tile for many generations, called a pass. For that they copy a halo of the
// neighbouring cells, as deep as the pass is long, and exchange halos between passes.
//
// By default a pool also avoids work. Where the torus is mostly empty, still or
// blinking, it computes only the small blocks that change. It tries Hashlife on
// regular patterns. Once the whole torus repeats, it goes straight to the target.
// The cells are always exactly those of stepping each one, every generation.
package worker

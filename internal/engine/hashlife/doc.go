// Package hashlife steps patterns on the infinite plane, and tori whose sides are
// powers of two, by Gosper's algorithm.
//
// A square of side 2^k decides its centre, of half that side, for 2^(k-2)
// generations. That result is made from the results of thirteen squares of half the
// side. Equal squares are one node, which remembers its result, so a pattern that
// repeats itself in space or time costs only its distinct squares.
//
// # Design
//
// The time goes on finding squares in a table that is far larger than the cache.
// The usual recursion, depth first, waits for one look-up after another. Here the
// recursion is on batches (solve.go, batch.go): up to 512 problems of one level go
// through each stage together, and those of their parts that are not yet known are the
// batches of the level below. Three things follow.
//
//   - Each stage is a short loop that prefetches for the next and has no branch on what
//     it reads, so many cache misses are under way at once (guess.go).
//   - The smallest problems come in numbers, and fill the lanes of the vector kernel.
//     That makes large leaves cheap: they have 32x32 cells, and a square of four is
//     stepped 16 generations with no look-up. Chaos, where little repeats, needs an
//     eighth of the nodes that leaves of half the side would.
//   - A long list of problems can be cut in two, which is all that workers need to
//     share a step (team.go). They claim problems and add nodes without locks. How
//     many of them pay is measured as the run goes on (tuner.go).
//
// A node is 20 bytes with no pointer (node.go). Nodes lie in the order of their
// making, and a separate index of 4-byte slots finds them, so the tables start small
// and grow without renumbering (room.go). At the memory limit the workers pause in
// mid-step, and what they hold is kept with as much else as fits (mark.go, collect.go).
//
// A step may have any number of generations: at each level it is a full step of the
// level below, or none, and then the rest. A step that is cut short leaves the pattern
// as it was, and keeps its results for the next (pace.go).
package hashlife

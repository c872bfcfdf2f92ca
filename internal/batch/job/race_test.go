//go:build race

package job

// Under the race detector the exhaustive tests would take minutes, and a
// sample of the cases runs the same goroutines.
const caseStride, crashDepth = 13, 1

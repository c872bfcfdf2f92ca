//go:build !race

package job

// Every case is tried, and recoveries are crashed in their turn.
const caseStride, crashDepth = 1, 2

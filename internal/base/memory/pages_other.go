//go:build !linux

package memory

// Nodes returns 1, since only Linux is asked about its memory nodes.
func Nodes() int { return 1 }

// MoveHere does nothing.
func MoveHere([]byte) {}

// Discard does nothing.
func Discard([]byte) {}

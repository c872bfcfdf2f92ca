//go:build !linux

package memory

import "math"

func resourceLimit() int64 { return math.MaxInt64 }

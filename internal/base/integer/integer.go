// Package integer has the divisions that Go lacks: its own rounds toward zero.
// Every divisor must be positive.
package integer

// CeilDiv returns a/b rounded up. It cannot overflow.
func CeilDiv[T int | int64](a, b T) T {
	if a > 0 {
		return (a-1)/b + 1
	}
	return a / b
}

// FloorDiv returns a/b rounded down. It cannot overflow.
func FloorDiv[T int | int64](a, b T) T {
	if a < 0 {
		return (a+1)/b - 1
	}
	return a / b
}

// RoundUp returns the least multiple of b that is not less than a.
func RoundUp[T int | int64](a, b T) T { return CeilDiv(a, b) * b }

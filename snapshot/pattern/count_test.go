package pattern_test

import "testing"

// 4294967299 would wrap round to 3 in a 32-bit int, and the longer number in a 64-bit one.
func TestHugeCountsAreRefused(t *testing.T) {
	for _, file := range []string{
		"x = 3, y = 1\n18446744073709551619o!\n",
		"! dblife\n.O.\n4294967299O\n",
		"P1\n4294967299 1\n1 1 1\n",
	} {
		refuses(t, file, sized(8, 8), "past the limit")
	}
}

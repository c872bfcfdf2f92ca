package memory

import (
	"math"
	"testing"
)

func TestHeapUnderResourceLimits(t *testing.T) {
	const mib, none = 1 << 20, math.MaxInt64
	for _, c := range []struct{ addresses, data, want int64 }{
		{383 * mib, none, 256 * mib},
		{384 * mib, none, 320 * mib},
		{384 * mib, 200 * mib, 168 * mib},
		{none, 1000 * mib, 968 * mib},
		{70 * mib, none, smallJob},
		{-5 * mib, none, smallJob},
	} {
		if got := heapWithin(c.addresses, c.data); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestStatusField(t *testing.T) {
	status := []byte("Name:\tThreads: 9\nVmSize:\t 1227344 kB\nThreads:\t5\n")
	for name, want := range map[string]int64{"VmSize": 1227344, "Threads": 5, "VmData": 0} {
		if got := statusField(status, name); got != want {
			t.Errorf("%s is %d, want %d", name, got, want)
		}
	}
}

func TestRanksDivideOnlyWhatTheyShare(t *testing.T) {
	defer func(shared, own func() int64) { sharedLimit, ownLimit = shared, own }(sharedLimit, ownLimit)
	defer ShareAmong(1)
	sharedLimit, ownLimit = func() int64 { return 8000 }, func() int64 { return 1500 }
	for ranks, want := range map[int]int64{1: 1500, 4: 1500, 8: 1000} {
		if ShareAmong(ranks); Limit() != want {
			t.Errorf("each of %d ranks may use %d, want %d", ranks, Limit(), want)
		}
	}
}

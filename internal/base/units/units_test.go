package units

import (
	"math"
	"strconv"
	"testing"
	"time"
)

func check[T comparable](t *testing.T, parse func(string) (T, error), good map[string]T, bad ...string) {
	t.Helper()
	for text, want := range good {
		if got, err := parse(text); got != want || err != nil {
			t.Errorf("%q gave %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range bad {
		if got, err := parse(text); err == nil {
			t.Errorf("%q gave %v; want an error", text, got)
		}
	}
}

func TestCountsAreExact(t *testing.T) {
	check(t, ParseCount, map[string]int64{
		"0": 0, "010": 10, " 7 ": 7, "1e6": 1e6, "1E+6": 1e6, "2.5e3": 2500, "1_000_000": 1e6, "1,000,000": 1e6,
		"9007199254740993": 1<<53 + 1, "9.223372036854775807e18": math.MaxInt64,
		"2^0": 1, "2^20": 1 << 20, "2^62": 1 << 62, "10^6": 1e6, "3^39": 4052555153018976267,
	}, "2^63", "2^999", "2^-1", "2^", "^2", "2^2^2", "2^0.5", "-2^2", "", "-1", "1.5", "1,5", "1,0000", "1__0", "0x10", "1e19", "9223372036854775808", "1e999999999", "1/1", "inf", "1e-1",
		"1.000", "5.000.000")
	check(t, ParseSeed, map[string]uint64{"18446744073709551615": math.MaxUint64}, "18446744073709551616")
	check(t, ParsePositiveInt, map[string]int{"1": 1}, "0", "3e9")
}

func TestSizes(t *testing.T) {
	check(t, ParseSize, map[string]Size{"8": {8, 8}, "7x5": {7, 5}, "7 X 5": {7, 5}, "1e3×1,000": {1000, 1000}},
		"", "0", "0x10", "8x", "x8", "1x2x3", "-4", "8,8", "2147483648x1")
}

func TestDensities(t *testing.T) {
	check(t, ParseDensity, map[string]float64{"0": 0, "1": 1, ".5": 0.5, "50%": 0.5, "35.7 %": 0.357, "1.1%": 0.011, "1e-3": 0.001},
		"", "%", "50", "101%", "-0.1", "0,5", "NaN", "1/2")
}

func TestProbabilitiesDoNotRoundToCertainty(t *testing.T) {
	check(t, ParseProbability, map[string]float64{"0": 0, "0e-400": 0, "100%": 1, "1e-15": 1e-15, "0.999999999999999": 0.999999999999999},
		"1e-400", "1e-323%", "0.99999999999999999", "01", "0001", "NaN", "-0.1")
}

func TestDurations(t *testing.T) {
	check(t, ParseDuration, map[string]time.Duration{"90s": 90 * time.Second, "23h 50m": 1430 * time.Minute, "2d12h": 60 * time.Hour, "0.5d": 12 * time.Hour},
		"", "90", "0s", "-1m", "1:30:00", "1d5")
	for d, want := range map[time.Duration]string{1234567 * time.Microsecond: "1.23s", 61 * time.Second: "1m1s", 65 * time.Minute: "1h05m", 75 * time.Hour: "3d03h"} {
		if got := Duration(d); got != want {
			t.Errorf("%v is written %s, want %s", d, got, want)
		}
	}
}

func TestPrintable(t *testing.T) {
	if got, want := Printable("é \x1b[2J\r\u202e\n"), `é \x1b[2J\r\u202e`+"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// FuzzParse checks that whatever is accepted is in range, and means the same when written plainly.
func FuzzParse(f *testing.F) {
	for _, text := range []string{"1,000", "2.5e3", "1_0", "7x5", "35.7%", "1e-3", "2d12h", "1.5 GiB", "8G"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if count, err := ParseCount(text); err == nil {
			check(t, ParseCount, map[string]int64{strconv.FormatInt(count, 10): count})
		}
		if size, err := ParseSize(text); err == nil {
			check(t, ParseSize, map[string]Size{size.String(): size})
		}
		if density, err := ParseDensity(text); err == nil {
			check(t, ParseDensity, map[string]float64{strconv.FormatFloat(density, 'g', -1, 64): density})
		}
		if p, err := ParseProbability(text); err == nil {
			check(t, ParseProbability, map[string]float64{strconv.FormatFloat(p, 'g', -1, 64): p})
		}
		if bytes, err := ParseBytes(text); err == nil && bytes < 1<<53 { // larger ones are rounded
			check(t, ParseBytes, map[string]int64{strconv.FormatInt(bytes, 10): bytes})
		}
		if duration, err := ParseDuration(text); err == nil {
			check(t, ParseDuration, map[string]time.Duration{duration.String(): duration})
		}
	})
}

func TestParseBytes(t *testing.T) {
	for text, want := range map[string]int64{
		"64MiB": 64 << 20, "8G": 8 << 30, "8g": 8 << 30, "1.5 GiB": 3 << 29, "500MB": 500e6, "4096": 4096, "12B": 12,
		"": 0, "0": 0, "-1G": 0, "G": 0, "8Q": 0, "1,5G": 0, "9999999999T": 0,
	} {
		if got, err := ParseBytes(text); got != want || (err == nil) != (want > 0) {
			t.Errorf("%q: got %d, %v; want %d", text, got, err, want)
		}
	}
}

package units

import (
	"math/big"
	"strings"
	"testing"
)

func TestRangesAreExact(t *testing.T) {
	joined := func(text string) (string, error) {
		list, err := ExpandRange(text)
		return strings.Join(list, " "), err
	}
	check(t, joined, map[string]string{
		"0.1:0.7:0.2": "0.1 0.3 0.5 0.7", "0:1:.3": "0 0.3 0.6 0.9", "1:0.9:-0.05": "1 0.95 0.9", "5%:15%:5%": "0.05 0.1 0.15",
		"1e-9:2e-9:1e-9": "0.000000001 0.000000002", "1_000 : 3e3 : 1000": "1000 2000 3000", "010:012:1": "10 11 12",
		"18446744073709551614:18446744073709551615:1": "18446744073709551614 18446744073709551615", "1:5": "1:5", "auto": "auto",
	}, "0:0.1:1", "0.05:0.05:0.95", "1:0:1", "0:1:0", "0:1:", "0:1:1/3", "0:1:1e-9", "0:1e999999999:1", "0:0x10:1")
}

// FuzzExpandRange checks that a range starts at its first number, and takes every step that fits.
func FuzzExpandRange(f *testing.F) {
	for _, text := range []string{"0.1:0.7:0.2", "1:0.9:-0.05", "5%:15%:5%", "1_000:3e3:1000", "1e-9:2e-9:1e-9"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		list, err := ExpandRange(text)
		parts := strings.Split(text, ":")
		if err != nil || len(parts) != 3 {
			return
		}
		want, last, step := exactly(strings.TrimSpace(parts[0])), exactly(strings.TrimSpace(parts[1])), exactly(strings.TrimSpace(parts[2]))
		for _, item := range list {
			if got, ok := new(big.Rat).SetString(item); !ok || got.Cmp(want) != 0 || got.Cmp(last) == step.Sign() {
				t.Fatalf("got %s, want %v", item, want)
			}
			want.Add(want, step)
		}
		if want.Cmp(last) != step.Sign() {
			t.Errorf("the range stops short of %v", want)
		}
	})
}

package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// FuzzReadRules checks that a list that is accepted means the same when written plainly.
func FuzzReadRules(f *testing.F) {
	for _, text := range []string{"B3/S23\nB36/S23 # HighLife\n", "\ufeff23/3, b2-a/s12\r\n\r\n", "B2/S34H"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rules, err := readRules(strings.NewReader(text), "rules.txt")
		if err != nil {
			return
		}
		var plain strings.Builder
		for _, r := range rules {
			fmt.Fprintln(&plain, r)
		}
		if again, err := readRules(strings.NewReader(plain.String()), "rules.txt"); err != nil || !slices.Equal(again, rules) {
			t.Errorf("%v are read back as %v, %v", rules, again, err)
		}
	})
}

package main

import (
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// A recordedValue is a flag that remembers each text that it was given.
type recordedValue struct {
	pflag.Value
	texts []string
}

func (v *recordedValue) Set(text string) error {
	v.texts = append(v.texts, text)
	return v.Value.Set(text)
}

// recordFlags prepares a command's flags for [explainReadings].
func recordFlags(flags *pflag.FlagSet) {
	flags.VisitAll(func(flag *pflag.Flag) { flag.Value = &recordedValue{Value: flag.Value} })
}

// explainReadings says how each flag was read that the user may have meant in
// another way.
func explainReadings(flags *pflag.FlagSet) (notes []string) {
	flags.Visit(func(flag *pflag.Flag) {
		recorded, ok := flag.Value.(*recordedValue)
		if !ok {
			return // cobra's own, such as --help
		}
		value := recorded.Value
		if offered, ok := value.(offer); ok {
			value = offered.Value
		}
		switch value := value.(type) {
		case listValue:
			notes = append(notes, value.explain(flag.Name, recorded.texts)...)
		case repeatedValue:
		case singleValue:
			notes = append(notes, value.explain(flag.Name, recorded.texts)...)
		default:
			asText := singleValue{same: func(a, b string) bool { return a == b }}
			notes = append(notes, asText.explain(flag.Name, recorded.texts)...)
		}
	})
	return notes
}

var thousandsComma = regexp.MustCompile(`\d,\d{3}`)

func withoutCommas(text string) string { return strings.ReplaceAll(text, ",", "") }

func (v singleValue) explain(name string, texts []string) (notes []string) {
	last := texts[len(texts)-1]
	if slices.ContainsFunc(texts, func(text string) bool { return !v.same(text, last) }) {
		notes = append(notes, fmt.Sprintf("warning: --%s takes one value and was given %d times; only the last, %q, is used", name, len(texts), last))
	}
	if count, signed := strings.CutPrefix(strings.TrimSpace(last), "+"); signed && name == "to" {
		notes = append(notes, fmt.Sprintf("warning: --to +%s is generation %[1]s, and not %[1]s more; run --steps %[1]s counts from the input's own generation", count))
	}
	// The commas of a path or a region change its meaning. Those of a number do not.
	if thousandsComma.MatchString(last) && v.same(last, withoutCommas(last)) {
		notes = append(notes, fmt.Sprintf("--%s %s is read as %s, with commas for thousands, and not as a list", name, last, withoutCommas(last)))
	}
	return notes
}

func (v listValue) explain(name string, texts []string) (notes []string) {
	for _, text := range texts {
		if looksLikeOneNumber(text) && v.couldBeOneItem(text) {
			notes = append(notes, fmt.Sprintf("--%s %s is read as a list (%s), and not as %s", name, text, strings.ReplaceAll(text, ",", " and "), withoutCommas(text)))
		}
	}
	return notes
}

var twoGroups = regexp.MustCompile(`(\d{1,3}),(\d{3})\b`)

// looksLikeOneNumber tells 16,384 and 2,500 from everyday lists, such as 64,128 and 50,100.
func looksLikeOneNumber(text string) bool {
	return slices.ContainsFunc(twoGroups.FindAllStringSubmatch(text, -1), func(groups []string) bool {
		thousands, _ := strconv.Atoi(groups[1])
		rest, _ := strconv.Atoi(groups[2])
		return bits.OnesCount(uint(1000*thousands+rest)) == 1 || rest%100 == 0 && 10*thousands < rest
	})
}

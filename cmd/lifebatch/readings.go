package main

import (
	"fmt"
	"regexp"
	"slices"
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
		if thousandsComma.MatchString(text) && v.couldBeOneItem(text) {
			notes = append(notes, fmt.Sprintf("--%s %s is read as a list (%s), and not as %s", name, text, strings.ReplaceAll(text, ",", " and "), withoutCommas(text)))
		}
	}
	return notes
}

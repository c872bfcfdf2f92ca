package main

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lifebatch/lifebatch/internal/base/units"
)

// longestList bounds the memory of a list that has many ranges.
const longestList = 2_000_000

// thousands matches what is left of "1,000" once it is split as a list.
var thousands = regexp.MustCompile(`^0\d\d\b`)

// A listValue is a flag that takes several values.
type listValue struct {
	parsedValue
	couldBeOneItem func(text string) bool // as 16,384 could
}

// listOf is parsed for a flag with several values, which are separated by
// commas or given by repeating the flag. An item may be a range of numbers.
func listOf[T any](target *[]T, parse func(string) (T, error)) pflag.Value {
	set := func(text string) error {
		items := strings.Split(text, ",")
		for i, item := range items {
			if i > 0 && thousands.MatchString(item) {
				return errors.New("commas separate the items of this list, so write 1000 or 1_000, not 1,000, and 0.001, not 0,001")
			}
			values, err := parseItem(strings.TrimSpace(item), parse)
			if err != nil && len(items) > 1 {
				return fmt.Errorf("at %.40q: %w", item, err)
			} else if err != nil {
				return err
			}
			if *target = append(*target, values...); len(*target) > longestList {
				return fmt.Errorf("a list may have at most %d items", longestList)
			}
		}
		return nil
	}
	return listValue{set, func(text string) bool {
		_, err := parse(text)
		return err == nil
	}}
}

func parseItem[T any](item string, parse func(string) (T, error)) (values []T, err error) {
	texts, err := units.ExpandRange(item)
	for _, text := range texts {
		value, err := parse(text)
		if err != nil && text != item {
			return nil, fmt.Errorf("the range reaches %s: %w", text, err)
		} else if err != nil {
			return nil, cmp.Or(explainRange(item, parse), err)
		}
		values = append(values, value)
	}
	return values, err
}

// twoEnds matches a range as other programs write it, such as 1-8, 1:8 or 1..8.
var twoEnds = regexp.MustCompile(`^([\d.]*\d%?) *(?:-|–|:|\.\.) *([\d.]+%?)$`)

// explainRange returns nil unless the item is a range that lacks its step.
func explainRange[T any](item string, parse func(string) (T, error)) error {
	ends := twoEnds.FindStringSubmatch(item)
	if ends == nil {
		return nil
	}
	_, errFirst := parse(ends[1])
	_, errLast := parse(ends[2])
	if _, errRange := parse(ends[1] + "-" + ends[1]); errFirst != nil || errLast != nil || errRange == nil {
		return nil // the ends are wrong, or the flag has ranges of its own, as --seeds has
	}
	step := "1"
	if _, err := parse("0.1"); err == nil {
		step = "0.1"
	}
	return fmt.Errorf("write a range as FIRST:LAST:STEP, such as %s:%s:%s", ends[1], ends[2], step)
}

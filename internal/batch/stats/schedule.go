package stats

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/units"
)

const (
	defaultPerDecade = 20
	maxPerDecade     = 200
)

// A Spacing says at which generations rows are due. One field is set.
type Spacing struct {
	Every     int64 // at each multiple
	PerDecade int   // evenly on a logarithmic axis, with so many for each factor of ten
}

// ParseSpacing reads a count, "log", or "log:N" for N rows a decade.
func ParseSpacing(text string) (Spacing, error) {
	rest, logarithmic := strings.CutPrefix(strings.ToLower(text), "log")
	switch {
	case !logarithmic:
		every, err := units.ParsePositive(text)
		if err != nil {
			err = errors.New("write a number of generations, at least 1, or log")
		}
		return Spacing{Every: every}, err
	case rest == "":
		return Spacing{PerDecade: defaultPerDecade}, nil
	}
	count, hasColon := strings.CutPrefix(rest, ":")
	perDecade, err := units.ParsePositiveInt(count)
	if err != nil || !hasColon || perDecade > maxPerDecade {
		return Spacing{}, fmt.Errorf("write log, or log:N for N rows a decade, from 1 to %d", maxPerDecade)
	}
	return Spacing{PerDecade: perDecade}, nil
}

// A Schedule is the generations of a [Spacing]. They do not depend on where a
// run starts or ends, so all its commands agree on them.
type Schedule struct {
	every  int64
	listed []int64
}

// Schedule lists the generations.
func (s Spacing) Schedule() Schedule {
	if s.PerDecade == 0 {
		return Schedule{every: max(s.Every, 1)}
	}
	var listed []int64
	for power := int64(1); ; power *= 10 {
		for step := range s.PerDecade {
			// Four digits are the same on every CPU, which a float's last bit is not.
			digits := int64(math.Round(1000 * math.Pow(10, float64(step)/float64(s.PerDecade))))
			switch {
			case power < 1000:
				listed = append(listed, (digits*power+500)/1000)
			case power/1000 <= math.MaxInt64/digits:
				listed = append(listed, power/1000*digits)
			}
		}
		if power > math.MaxInt64/10 {
			return Schedule{listed: slices.Compact(listed)}
		}
	}
}

// Next returns the first generation that is due after the given one, or -1.
func (s Schedule) Next(after int64) int64 {
	if s.every > 0 {
		if last := after - after%s.every; last <= math.MaxInt64-s.every {
			return last + s.every
		}
		return -1
	}
	i, found := slices.BinarySearch(s.listed, after)
	if found {
		i++
	}
	if i == len(s.listed) {
		return -1
	}
	return s.listed[i]
}

// dueBetween reports whether a row is due strictly between two generations.
func (s Schedule) dueBetween(after, before int64) bool {
	next := s.Next(after)
	return next >= 0 && next < before
}

// Package units reads the quantities that people type, and writes the ones
// that they read.
package units

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// Other countries swap the comma and the point. So that "1,5" is not read as 15
// nor "5.000" as 5, commas must group in threes, and a point needs an exponent.
var wholeNumber = regexp.MustCompile(`^\+?(\d+(_\d+)*|\d{1,3}(,\d{3})+)(\.0|(\.\d*)?[eE]\+?\d{1,3})?$`)

var power = regexp.MustCompile(`^\+?(\d{1,20})\^(\d{1,3})$`)

// ParseCount reads a whole number from 0 to 2^63-1, exactly: "1000000", "1e6",
// "2.5e6", "2^20", "1_000_000" or "1,000,000".
func ParseCount(text string) (int64, error) {
	count, err := parseWhole(text, math.MaxInt64)
	return int64(count), err
}

// ParseSeed is [ParseCount] up to 2^64-1.
func ParseSeed(text string) (uint64, error) { return parseWhole(text, math.MaxUint64) }

// ParsePositive is [ParseCount] from 1.
func ParsePositive(text string) (int64, error) {
	count, err := ParseCount(text)
	if err == nil && count == 0 {
		err = errors.New("it must be at least 1")
	}
	return count, err
}

// ParsePositiveInt is [ParsePositive] up to 2^31-1.
func ParsePositiveInt(text string) (int, error) {
	if _, err := parseWhole(text, math.MaxInt32); err != nil {
		return 0, err
	}
	count, err := ParsePositive(text)
	return int(count), err
}

func parseWhole(text string, most uint64) (uint64, error) {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "-") && wholeNumber.MatchString(text[1:]) {
		return 0, errors.New("it must not be negative")
	}
	var value big.Rat
	ok := wholeNumber.MatchString(text)
	if ok {
		_, ok = value.SetString(strings.NewReplacer("_", "", ",", "").Replace(text))
	} else if match := power.FindStringSubmatch(text); match != nil {
		base, _ := new(big.Int).SetString(match[1], 10)
		exponent, _ := new(big.Int).SetString(match[2], 10)
		value.SetInt(base.Exp(base, exponent, nil))
		ok = true
	}
	if !ok || !value.IsInt() {
		return 0, errors.New("write a whole number, such as 5000, 1e6, 2^20 or 1,000,000")
	}
	if !value.Num().IsUint64() || value.Num().Uint64() > most {
		return 0, fmt.Errorf("it must be at most %d", most)
	}
	return value.Num().Uint64(), nil
}

// MaxSide is the greatest width or height of a [Size].
const MaxSide = 1<<31 - 1

// A Size is a torus's width and height. The zero Size means none.
type Size struct{ Width, Height int }

func (s Size) String() string { return fmt.Sprintf("%dx%d", s.Width, s.Height) }

var times = regexp.MustCompile(`[xX×*]`)

// ParseSize reads "WxH", or "N" for a square.
func ParseSize(text string) (Size, error) {
	var sides []int
	for _, part := range times.Split(text, 2) {
		side, err := ParsePositiveInt(part)
		if err != nil {
			return Size{}, fmt.Errorf("write WIDTHxHEIGHT, or one number for a square, with sides from 1 to %d", MaxSide)
		}
		sides = append(sides, side)
	}
	return Size{sides[0], sides[len(sides)-1]}, nil
}

var byteCount = regexp.MustCompile(`^(?i)(\d+\.?\d*) ?(?:([kmgt])(|b|ib)|b|)$`)

// ParseBytes reads a positive amount of memory: "64MiB", "500MB", "8G" or "1048576".
// A lone letter counts in powers of 1024, as it does for Slurm and ulimit.
func ParseBytes(text string) (int64, error) {
	if match := byteCount.FindStringSubmatch(text); match != nil {
		if match[2] != "" && match[3] == "" {
			text += "iB"
		}
		if bytes, err := humanize.ParseBytes(text); err == nil && bytes > 0 && bytes <= math.MaxInt64 {
			return int64(bytes), nil
		}
	}
	return 0, errors.New("write an amount of memory, such as 64MiB or 8G")
}

var fraction = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?$`)

// ParseDensity reads a probability: "0.5" or "50%". Both forms of one value
// give the same float, and so the same soup.
func ParseDensity(text string) (float64, error) {
	density, _, err := parseFraction(text)
	return density, err
}

// leadingZero matches what is left of "0,01" once it is split as a list, and would be read as 1.
var leadingZero = regexp.MustCompile(`^\s*0\d`)

// ParseProbability is [ParseDensity] for an event that may come in any generation. It
// refuses what would round to 0 or 1, since that would leave nothing to chance.
func ParseProbability(text string) (float64, error) {
	if leadingZero.MatchString(text) {
		return 0, errors.New("write a probability with a decimal point, as in 0.01, and not with a comma")
	}
	p, isExact, err := parseFraction(text)
	if err == nil && !isExact && (p == 0 || p == 1) {
		return 0, fmt.Errorf("it is too close to %v to be told from it; write %[1]v, or stay at least 1e-15 away", p)
	}
	return p, err
}

func parseFraction(text string) (nearest float64, isExact bool, err error) {
	number, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	if number = strings.TrimSpace(number); fraction.MatchString(number) {
		value, _ := new(big.Rat).SetString(number)
		if percent {
			value.Quo(value, big.NewRat(100, 1))
		}
		if value.Cmp(big.NewRat(1, 1)) <= 0 {
			nearest, isExact = value.Float64()
			return nearest, isExact, nil
		}
	}
	return 0, false, errors.New("write a probability from 0 to 1, such as 0.35, or a percentage, such as 35%")
}

var leadingDays = regexp.MustCompile(`^(\d{1,4}(?:\.\d+)?)d(\d.*)?$`)

// ParseDuration reads a positive time with units: "90s", "23h50m" or "2d12h".
func ParseDuration(text string) (time.Duration, error) {
	text = strings.Join(strings.Fields(text), "")
	if match := leadingDays.FindStringSubmatch(text); match != nil {
		days, _ := strconv.ParseFloat(match[1], 64)
		text = strconv.FormatFloat(24*days, 'f', -1, 64) + "h" + match[2]
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration <= 0 {
		return 0, errors.New("write a positive time with units, such as 90s, 10m, 23h50m or 2d")
	}
	return duration, nil
}

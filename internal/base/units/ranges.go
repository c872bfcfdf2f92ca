package units

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strings"
)

// mostInRange is far more than anyone means, and still quick to list.
const mostInRange = 1_000_000

// rangePart bounds the digits and the exponent, and so the work of exact arithmetic.
var rangePart = regexp.MustCompile(`^[-+]?(\d[\d_]{0,30}\.?\d{0,30}|\.\d{1,30})([eE][-+]?\d{1,2})?%?$`)

// ExpandRange lists the numbers of FIRST:LAST:STEP, in exact decimals, so that
// "0.1:0.3:0.1" gives "0.1", "0.2" and "0.3". Text of any other form is a list of itself.
func ExpandRange(text string) ([]string, error) {
	parts := strings.Split(text, ":")
	if len(parts) != 3 {
		return []string{text}, nil
	}
	var numbers [3]*big.Rat
	for i, part := range parts {
		if numbers[i] = exactly(strings.TrimSpace(part)); numbers[i] == nil {
			return nil, errors.New("write a range as three numbers, FIRST:LAST:STEP, such as 0.05:0.95:0.05")
		}
	}
	first, last, step := numbers[0], numbers[1], numbers[2]
	if step.Sign() == 0 {
		return nil, errors.New("the step of a range FIRST:LAST:STEP cannot be 0")
	}
	steps := new(big.Rat).Sub(last, first)
	switch steps.Quo(steps, step); {
	case steps.Sign() < 0:
		return nil, errors.New("the step of this range leads away from its end; write FIRST:LAST:STEP, with a negative step to go down")
	case steps.Cmp(big.NewRat(1, 1)) < 0:
		// MATLAB's order, 0:0.1:1, would otherwise give one number without a word.
		return nil, errors.New("the step is longer than the range; write FIRST:LAST:STEP, with the step last")
	case steps.Cmp(big.NewRat(mostInRange, 1)) > 0:
		return nil, fmt.Errorf("a range may take at most %d steps", mostInRange)
	}
	var list []string
	for range new(big.Int).Quo(steps.Num(), steps.Denom()).Int64() + 1 {
		decimals, _ := first.FloatPrec()
		list = append(list, first.FloatString(decimals))
		first.Add(first, step)
	}
	return list, nil
}

// exactly reads a decimal or a percentage, and returns nil for anything else.
func exactly(text string) *big.Rat {
	if !rangePart.MatchString(text) {
		return nil
	}
	digits, percent := strings.CutSuffix(strings.ReplaceAll(text, "_", ""), "%")
	number, ok := new(big.Rat).SetString(digits)
	if ok && percent {
		number.Quo(number, big.NewRat(100, 1))
	}
	return number
}

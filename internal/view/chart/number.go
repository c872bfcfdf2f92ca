package chart

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	// Spaces and apostrophes only ever group digits.
	ungroup      = strings.NewReplacer(" ", "", "\u00a0", "", "\u202f", "", "\u2009", "", "'", "", "’", "", "_", "")
	withoutMarks = strings.NewReplacer(",", "", ".", "")
	// ambiguous matches numbers such as 1,234, whose mark is decimal in some countries.
	ambiguous = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	notation  = map[byte]*regexp.Regexp{
		'.': regexp.MustCompile(`^\+?(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?([eE][-+]?\d+)?$`),
		',': regexp.MustCompile(`^\+?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?([eE][-+]?\d+)?$`),
	}
)

// learnDecimalMark looks in this row for a number that can be read only one way.
func (t *table) learnDecimalMark() {
	for _, cell := range t.cells {
		if t.decimal != 0 {
			return
		}
		if strings.ContainsAny(cell, ".,") {
			t.decimal = onlyDecimalMark(strings.TrimSuffix(ungroup.Replace(cell), "%"))
		}
	}
}

// onlyDecimalMark returns the mark with which text is a number, or 0 if it is
// one with both or neither.
func onlyDecimalMark(text string) byte {
	switch point, comma := notation['.'].MatchString(text), notation[','].MatchString(text); {
	case point == comma:
		return 0
	case point:
		return '.'
	}
	return ','
}

// real reads a cell that may have a fraction, and is not negative.
func (t *table) real(column string) float64 { return t.number(column, false) }

// whole reads a cell that is a count.
func (t *table) whole(column string) float64 { return t.number(column, true) }

// wholeInFull matches the digits of a whole number, with any thousands marks or zero decimals.
var wholeInFull = regexp.MustCompile(`^\+?(\d+|\d{1,3}(?:[.,]\d{3})+)(?:[.,]0{1,2})?$`)

// exact reads a whole number that serves only to tell rows apart. It is not
// known if the cell is missing, or may have been rounded, as 1.23E+15 has.
func (t *table) exact(column string) (value uint64, known bool) {
	digits := t.text(column)
	value, err := strconv.ParseUint(digits, 10, 64)
	if err != nil {
		match := wholeInFull.FindStringSubmatch(ungroup.Replace(digits))
		if match == nil {
			return 0, false
		}
		digits = withoutMarks.Replace(match[1])
		value, err = strconv.ParseUint(digits, 10, 64)
	}
	// A spreadsheet keeps this many digits, and writes zeros for the rest.
	const kept = 15
	if err != nil || len(digits) > kept && strings.Trim(digits[kept:], "0") == "" {
		return 0, false
	}
	return value, true
}

func (t *table) number(column string, whole bool) float64 {
	text := t.text(column)
	if value, err := strconv.ParseUint(text, 10, 63); err == nil {
		return float64(value)
	}
	digits, percent := strings.CutSuffix(ungroup.Replace(text), "%")
	decimal := onlyDecimalMark(digits)
	if ambiguous.MatchString(digits) {
		decimal = t.resolveMark(column, digits, whole)
	}
	if decimal == ',' {
		digits = strings.ReplaceAll(strings.ReplaceAll(digits, ".", ""), ",", ".")
	} else if decimal == '.' {
		digits = strings.ReplaceAll(digits, ",", "")
	}
	value, err := strconv.ParseFloat(digits, 64)
	if percent && err == nil {
		// Moving the point, unlike dividing, gives 7% exactly the value of 0.07.
		value, err = strconv.ParseFloat(strconv.FormatFloat(value, 'f', -1, 64)+"e-2", 64)
	}
	switch {
	case text == "":
		t.fail("%s is empty", column)
	case err != nil || !(value >= 0 && value <= math.MaxInt64):
		t.fail("%s is %.40q, not a number from 0 to 2^63", column, text)
	case whole && value != math.Trunc(value):
		t.fail("%s is %.40q, not a whole number", column, text)
	case value < 1e-30:
		return 0 // so that no ratio or logarithm can overflow
	}
	return value
}

// resolveMark returns the decimal mark for a cell such as "1,234".
func (t *table) resolveMark(column, digits string, whole bool) byte {
	mark := digits[len(digits)-4]
	switch {
	case whole && !strings.HasSuffix(digits, "000"):
		return '.' + ',' - mark // the other one, since a count has no fraction
	case t.decimal != 0:
		return t.decimal
	case !whole:
		return mark
	case t.reader.Comma == ',':
		return '.'
	}
	t.fail("%s is %q, whose mark may be decimal or for thousands; save it as a plain number", column, digits)
	return mark
}

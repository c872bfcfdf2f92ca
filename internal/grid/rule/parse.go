package rule

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// Parse reads any spelling that tile.ParseRule lists. The error for a rule of
// another family names that family.
func Parse(text string) (Rule, error) {
	compact := strings.ToLower(strings.Join(strings.Fields(text), ""))
	if notation, ok := namedRules[strings.Map(keepAlphanumeric, strings.ReplaceAll(compact, "&", "and"))]; ok {
		compact = notation
	}
	for _, form := range ruleForms {
		if match := form.FindStringSubmatch(compact); match != nil {
			birth, survival := match[form.SubexpIndex("birth")], match[form.SubexpIndex("survival")]
			return FromCounts(countsOf(birth), countsOf(survival)), nil
		}
	}
	const wayOut = "use a two-state B/S rule such as B3/S23"
	for _, family := range otherFamilies {
		if family.form.MatchString(compact) {
			return Rule{}, fmt.Errorf("rule %.60q is not supported: %s; %s", text, family.reason, wayOut)
		}
	}
	return Rule{}, fmt.Errorf("unknown rule %.60q: %s", text, wayOut)
}

var ruleForms = []*regexp.Regexp{
	regexp.MustCompile(`^b(?P<birth>[0-8]*)(?:(?:[/_]?s|/)(?P<survival>[0-8]*))?$`),
	regexp.MustCompile(`^s(?P<survival>[0-8]*)(?:(?:[/_]?b|/)(?P<birth>[0-8]*))?$`),
	regexp.MustCompile(`^(?P<survival>[0-8]*)/b?(?P<birth>[0-8]*)$`),
	regexp.MustCompile(`^(?P<birth>[0-8]*)/s(?P<survival>[0-8]*)$`),
}

var namedRules = map[string]string{
	"life":              "b3/s23",
	"conway":            "b3/s23",
	"conwayslife":       "b3/s23",
	"gameoflife":        "b3/s23",
	"conwaysgameoflife": "b3/s23",
	"2x2":               "b36/s125",
	"34life":            "b34/s34",
	"amoeba":            "b357/s1358",
	"anneal":            "b4678/s35678",
	"coral":             "b3/s45678",
	"dayandnight":       "b3678/s34678",
	"daynight":          "b3678/s34678",
	"diamoeba":          "b35678/s5678",
	"drylife":           "b37/s23",
	"highlife":          "b36/s23",
	"lifewithoutdeath":  "b3/s012345678",
	"longlife":          "b345/s5",
	"maze":              "b3/s12345",
	"mazectric":         "b3/s1234",
	"morley":            "b368/s245",
	"move":              "b368/s245",
	"pedestrianlife":    "b38/s23",
	"replicator":        "b1357/s1357",
	"seeds":             "b2/s",
}

var otherFamilies = []struct {
	form   *regexp.Regexp
	reason string
}{
	{regexp.MustCompile(`:`), "it has a topology suffix, and the torus is given by its size"},
	{regexp.MustCompile(`^map.{4,}`), "it is a MAP rule"},
	{regexp.MustCompile(`^r\d+,|^\d+(,\d+){4}$`), "it is a Larger than Life rule"},
	{regexp.MustCompile(`^w\d+$`), "it is a one-dimensional Wolfram rule"},
	{regexp.MustCompile(`^[bs\d][^/]*/[^/]*/[cg]?\d+[vh]?$|^/[^/]*/\d+[vh]?$|^g\d+/?b\d`), "it is a Generations rule"},
	{regexp.MustCompile(`^[bs\d/]+v$`), "it uses the von Neumann (V) neighbourhood"},
	{regexp.MustCompile(`^[bs\d/]+h$`), "it uses the hexagonal (H) neighbourhood"},
	{regexp.MustCompile(`^[bs\d/]*9[bs\d/]*$`), "a cell has only 8 neighbours"},
	{regexp.MustCompile(`^[bs/]*\d[bs\d/_]*[-cekainyqjrtwz][-bs\d/_cekainyqjrtwz]*$`), "it has Hensel letters (a non-totalistic rule)"},
	{regexp.MustCompile(`^[a-z]{2}[-\w]*$`), "it is no known name, and named rule tables are not read"},
}

func keepAlphanumeric(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) {
		return r
	}
	return -1
}

func countsOf(digits string) (counts uint16) {
	for _, digit := range digits {
		counts |= 1 << (digit - '0')
	}
	return counts
}

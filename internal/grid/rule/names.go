package rule

import (
	"regexp"
	"strings"
	"unicode"
)

// expandName returns the notation of a well-known rule, or else the text as it is.
func expandName(compact string) string {
	if notation, ok := namedRules[strings.Map(keepAlphanumeric, strings.ReplaceAll(compact, "&", "and"))]; ok {
		return notation
	}
	return compact
}

func keepAlphanumeric(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) {
		return r
	}
	return -1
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
	"justfriends":       "b2-a/s12",
	"lifewithoutdeath":  "b3/s012345678",
	"longlife":          "b345/s5",
	"maze":              "b3/s12345",
	"mazectric":         "b3/s1234",
	"morley":            "b368/s245",
	"move":              "b368/s245",
	"pedestrianlife":    "b38/s23",
	"replicator":        "b1357/s1357",
	"seeds":             "b2/s",
	"tlife":             "b3/s2-i34q",
}

const noSuchName = "it is no known name, and named rule tables are not read"

// otherFamilies are told apart only once a text has failed to parse.
var otherFamilies = []struct {
	form   *regexp.Regexp
	reason string
}{
	{regexp.MustCompile(`:`), "it has a topology suffix, which belongs to the grid and not to the rule"},
	{regexp.MustCompile(`.(history|super)$`), "History and Super only add marks to a file's cells, so leave that word out"},
	{regexp.MustCompile(`^r\d+,|^\d+(,\d+){4}$`), "it is a Larger than Life rule"},
	{regexp.MustCompile(`^w\d+$`), "it is a one-dimensional Wolfram rule"},
	{regexp.MustCompile(`^[bs\d][^/]*/[^/]*/[cg]?\d+[vh]?$|^/[^/]*/\d+[vh]?$|^g\d+/?b\d|^map(.{86}|.{22}|.{6})(==)?/\d+$`), "it is a Generations rule"},
	{regexp.MustCompile(`^[-bs\d/_]*\d-?[omp][-bs\d/_omp]*h$`), "it is an isotropic hexagonal rule, which Golly does not read either"},
	{regexp.MustCompile(`^[a-z]{2}[-\w]*$`), noSuchName},
}

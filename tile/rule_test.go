package tile_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/tile"
)

func TestRuleSpellings(t *testing.T) {
	for want, spellings := range map[string][]string{
		"B3/S23":       {"B3/S23", "b3s23", "23/3", "S23/B3", "s23b3", "B3/23", "B33/S32", "B3 / S23", "B3_S23", "Life", "Conway's Life"},
		"B23/S3":       {"3/23"},
		"B2/S":         {"B2/S", "B2", "/2", "Seeds"},
		"B/S23":        {"B/S23", "23/"},
		"B/S":          {"B/S"},
		"B36/S23":      {"HighLife", "high life"},
		"B3678/S34678": {"Day & Night", "DayAndNight"},
		"B013568/S01":  {"B013568/S01"},
	} {
		for _, spelling := range spellings {
			if rule, err := tile.ParseRule(spelling); err != nil || rule.String() != want {
				t.Errorf("ParseRule(%q) = %v, %v; want %s", spelling, rule, err, want)
			}
		}
	}
}

func TestOtherRulesAreRefusedByName(t *testing.T) {
	for want, rules := range map[string][]string{
		"Generations":      {"345/2/4", "/2/3", "B2/S/C3", "B2/S345/4"},
		"Larger than Life": {"R5,C0,M1,S34..58,B34..45,NM", "5,34,45,34,58"},
		"rule tables":      {"WireWorld", "Langtons-Ant"},
		"8 neighbours":     {"B9/S23"},
		"topology":         {"B3/S23:T8,8"},
		"unknown":          {"", "23", "?"},
	} {
		for _, rule := range rules {
			if _, err := tile.ParseRule(rule); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("ParseRule(%q): %v; want an error that says %q", rule, err, want)
			}
		}
	}
}

func TestRuleInJSONIsItsText(t *testing.T) {
	encoded, err := json.Marshal(tile.Life())
	if err != nil || string(encoded) != `"B3/S23"` {
		t.Errorf("got %s and %v", encoded, err)
	}
	var rule tile.Rule
	if err := json.Unmarshal([]byte(`"HighLife"`), &rule); err != nil || rule.String() != "B36/S23" {
		t.Errorf("got %v and %v", rule, err)
	}
	if err := json.Unmarshal([]byte(`"B9"`), &rule); err == nil || rule.String() != "B36/S23" {
		t.Errorf("a bad rule gave %v and %v", rule, err)
	}
}

func TestApplyTakesRowsFromTheTop(t *testing.T) {
	const o, x = false, true
	for cells, want := range map[[3][3]bool]bool{
		{{x, x, x}, {o, o, o}, {o, o, o}}: true,
		{{x, o, o}, {o, x, o}, {o, o, x}}: true,
		{{x, o, o}, {x, o, o}, {o, o, o}}: false,
		{{x, x, x}, {o, x, o}, {o, o, x}}: false,
	} {
		if got := tile.Life().Apply(cells); got != want {
			t.Errorf("%v gives %v", cells, got)
		}
	}
}

package apgcode

import (
	"strings"

	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// Name returns what people call an object of Life, or "". The same cells may
// behave otherwise under another rule, so there they have no name.
func Name(r rule.Rule, code string) string {
	if r.Table() != rule.Life.Table() {
		return ""
	}
	return names[code]
}

// CodeOf is the reverse of [Name], in either case. It returns "" for an unknown name.
func CodeOf(r rule.Rule, name string) string {
	for code := range names {
		if name != "" && strings.EqualFold(Name(r, code), name) {
			return code
		}
	}
	return ""
}

var names = map[string]string{
	"xs4_33":            "block",
	"xs4_252":           "tub",
	"xs5_253":           "boat",
	"xs6_696":           "beehive",
	"xs6_356":           "ship",
	"xs6_25a4":          "barge",
	"xs6_39c":           "aircraft carrier",
	"xs6_bd":            "snake",
	"xs7_2596":          "loaf",
	"xs7_25ac":          "long boat",
	"xs7_178c":          "eater 1",
	"xs7_3lo":           "long snake",
	"xs8_6996":          "pond",
	"xs8_69ic":          "mango",
	"xs8_25ak8":         "long barge",
	"xs8_35ac":          "long ship",
	"xs8_3pm":           "shillelagh",
	"xs8_178k8":         "tub with tail",
	"xs8_312ko":         "canoe",
	"xs8_31248c":        "very long snake",
	"xs8_32qk":          "hook with tail",
	"xs9_31ego":         "integral sign",
	"xs9_178ko":         "trans-boat with tail",
	"xs9_178kc":         "cis-boat with tail",
	"xs9_4aar":          "hat",
	"xs9_25ako":         "very long boat",
	"xs10_g8o652z01":    "boat-tie",
	"xs10_35ako":        "very long ship",
	"xs10_32qr":         "block on table",
	"xs10_69ar":         "loop",
	"xs10_178kk8":       "beehive with tail",
	"xs11_g8o652z11":    "boat tie ship",
	"xs11_g0s453z11":    "elevener",
	"xs12_g8o653z11":    "ship-tie",
	"xs12_raar":         "table on table",
	"xs14_g88m952z121":  "half-bakery",
	"xs14_69bqic":       "paperclip",
	"xs14_g88b96z123":   "big S",
	"xs15_354cgc453":    "moose antlers",
	"xs16_g88m996z1221": "bipond",
	"xs16_69egmiczx1":   "scorpion",
	"xs17_2ege1ege2":    "twin hat",
	"xs18_rhe0ehr":      "dead spark coil",
	"xp2_7":             "blinker",
	"xp2_7e":            "toad",
	"xp2_318c":          "beacon",
	"xp2_2a54":          "clock",
	"xp2_31ago":         "bipole",
	"xp8_gk2gb3z11":     "figure eight",
	"xp15_4r4z4r4":      "pentadecathlon",
	"xq4_153":           "glider",
	"xq4_6frc":          "lightweight spaceship",
	"xq4_27dee6":        "middleweight spaceship",
	"xq4_27deee6":       "heavyweight spaceship",

	"xp30_w33z8kqrqk8zzzw33":                        "cis-queen bee shuttle",
	"xp30_w33z8kqrqk8zzzx33":                        "trans-queen bee shuttle",
	"xp3_co9nas0san9oczgoldlo0oldlogz1047210127401": "pulsar",
}

package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/tile"
)

// ruleFlags are --rule and --edges. Either may give the edges, so they must agree.
type ruleFlags struct {
	suffixedRule
	word string // of --edges
}

// A suffixedRule is a rule and what follows its colon.
type suffixedRule struct {
	rule   *tile.Rule // nil if not given
	suffix string
	bounds golly.Bounds
}

var (
	edgeWords = []string{"wrap", "dead"}
	// These are offered for completion.
	commonRules = []string{"Life", "HighLife", "Seeds", "DayAndNight", "tlife", "JustFriends"}
)

// add declares the flags. Their defaults are preceded by otherwise, as in "the file's, else ".
func (f *ruleFlags) add(flags *pflag.FlagSet, otherwise string) {
	f.addRule(flags, otherwise)
	flags.Var(offering(parsed(&f.word, f.parseEdges), edgeWords...), "edges",
		"the `EDGES`: wrap joins opposite ones, and dead has dead cells all round (default: "+otherwise+"wrap)")
}

func (f *ruleFlags) addRule(flags *pflag.FlagSet, otherwise string) {
	flags.Var(offering(parsed(&f.suffixedRule, f.parseRule), commonRules...), "rule",
		"a `RULE` as in Golly, such as B36/S23, B2-a/S12, B2/S34H or HighLife; a suffix such as :P30,20 or :K30*,20 gives the edges and size (default: "+otherwise+"B3/S23)")
}

func (f *ruleFlags) parseRule(text string) (r suffixedRule, err error) {
	name, suffix, _ := strings.Cut(text, ":")
	if strings.TrimSpace(name) == "" && suffix != "" {
		return r, fmt.Errorf("a rule goes before the colon, as in B3/S23:%.40s", strings.TrimSpace(suffix))
	}
	rule, err := tile.ParseRule(name)
	if err != nil {
		return r, err
	}
	r.rule, r.suffix = &rule, strings.TrimSpace(suffix)
	if r.bounds, err = golly.ParseSuffix(suffix); err != nil {
		return r, err
	}
	if r.contradicts(f.word) {
		return r, fmt.Errorf("its suffix contradicts --edges %s; give one or the other", f.word)
	}
	return r, nil
}

func (f *ruleFlags) parseEdges(text string) (string, error) {
	word, err := oneOf(edgeWords...)(text)
	if err != nil {
		return "", fmt.Errorf("%w; for other edges give --rule a suffix, as in B3/S23:K30*,20", err)
	}
	if f.contradicts(word) {
		return "", fmt.Errorf("it contradicts the rule's suffix %.40q; give one or the other", ":"+f.suffix)
	}
	return word, nil
}

// contradicts reports whether the suffix gives other edges than a word of --edges.
func (r suffixedRule) contradicts(word string) bool {
	named, _ := golly.ParseBounds(word)
	return word != "" && r.suffix != "" && (named.Topology != r.bounds.Topology || r.bounds.IsPlane)
}

// edges returns the value for [gridfile.Source.Edges].
func (f *ruleFlags) edges() string { return cmp.Or(f.suffix, f.word) }

// suffixSize is zero unless the rule's suffix gives a size.
func (f *ruleFlags) suffixSize() units.Size {
	return units.Size{Width: f.bounds.Size.X, Height: f.bounds.Size.Y}
}

// forSoups returns the rule and the edges where there is no file to state them.
func (f *ruleFlags) forSoups() (tile.Rule, edge.Topology, error) {
	topology, err := gridfile.Source{Edges: f.edges()}.Topology(edge.Plain)
	return *cmp.Or(f.rule, new(tile.Life())), topology, err
}

// describeGrid puts a grid's size and its JSON topology in words.
func describeGrid(width, height int, topology string) string {
	if !hasOtherEdges(topology) {
		return fmt.Sprintf("%dx%d torus", width, height)
	}
	bounds, _ := golly.ParseSuffix(topology)
	return fmt.Sprintf("%dx%d %v (:%s)", width, height, bounds.Topology, topology)
}

// hasOtherEdges reports whether a JSON topology is neither a plain torus nor the plane.
func hasOtherEdges(topology string) bool {
	bounds, err := golly.ParseSuffix(topology)
	return topology != golly.Plane && err == nil && bounds.Topology != edge.Plain
}

package main

// Every pair of features is tried in every command that takes both. It must give what the naive
// stepper does, or be one of the refusals below. docs/combinations.md is made from these tables.

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A group is some features that combine alike, and so share a row in the docs.
type group struct {
	title string
	slot  string // two features that fill one slot are not paired
	words string // an expression that a refusal must match to have named the group
}

var (
	withIsotropicRule = group{"B/S, isotropic or von Neumann rule", "rule", ""}
	withOtherRule     = group{"Hexagonal or anisotropic rule", "rule", "isotropic"}
	withB0            = group{"Rule with B0", "rule", "B0"}
	withRuleList      = group{"`--rules`", "rules", "--rules"}
	withDeadEdges     = group{"Dead edges", "edges", "edges|:P"}
	withTwistedEdges  = group{"Shifted or twisted edges", "edges", "edges|suffix|shift|Klein|cross-surface|sphere|:[TKCS]"}
	withPlane         = group{"`--plane`", "plane", "plane"}
	withPattern       = group{"Pattern with no size", "input", "plane"}
	withHashlife      = group{"`--engine hashlife`", "engine", "[Hh]ashlife"}
	withChance        = group{"Chance", "chance", "--update-rate|--noise"}
	withUntilStable   = group{"`--until-stable`", "end", "--until-stable"}
	withFrames        = group{"`--frames`", "frames", "--frames"}
	withStats         = group{"`--stats`", "stats", ""}
	withCensus        = group{"Census", "census", "objects|census"}
	withDir           = group{"`--dir`", "dir", ""}
	withRanks         = group{"MPI", "ranks", "MPI|ranks"}
	withPaste         = group{"`--paste`", "paste", ""}
	withInput         = group{"Input in any format but pairs", "input", ""}
	withPairs         = group{"List of pairs as input", "input", "size"}
	withBandedOutput  = group{"PBM or snapshot output", "output", ""}
	withOtherOutput   = group{"Output in any format but PBM or snapshot", "output", "write"}
)

// A feature is a member of a group: a rule, a suffix, a format, or the only one.
type feature struct {
	group
	value string
}

var features = slices.Concat([]feature{
	{withIsotropicRule, "B36/S23"}, {withIsotropicRule, "B3/S2-i34q"}, {withIsotropicRule, "B3/S23V"},
	{withOtherRule, "B2/S34H"}, {withOtherRule, "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAAADogAAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgAAAAIAAAAAAAA"},
	{withB0, "B0123478/S01234678"}, {withB0, "B017/S1"}, // empty space stays alive; it flashes
	{group: withRuleList},
	{withDeadEdges, "P16,16"},
	{withTwistedEdges, "T16+3,16"}, {withTwistedEdges, "K16*,16"}, {withTwistedEdges, "C16,16"}, {withTwistedEdges, "S16"},
	{group: withPlane}, {group: withPattern}, {group: withHashlife}, {group: withChance}, {group: withUntilStable},
	{group: withFrames}, {group: withStats}, {group: withCensus}, {group: withDir}, {group: withRanks}, {group: withPaste},
}, formatFeatures())

// A subject is a command, and the groups that it has flags for.
type subject struct {
	name  string
	try   func(*trial)
	takes []group
}

var subjects = []subject{
	{"run", (*trial).run, andCommonGroups(withPlane, withPattern, withHashlife, withChance, withUntilStable,
		withFrames, withStats, withCensus, withDir, withPaste, withInput, withPairs, withBandedOutput, withOtherOutput)},
	{"sweep", (*trial).sweep, andCommonGroups(withRuleList, withChance, withUntilStable, withStats, withCensus)},
	{"render", (*trial).render, andCommonGroups(withPlane, withPattern, withHashlife, withChance)},
	{"watch", (*trial).watch, andCommonGroups(withPlane, withPattern, withHashlife, withChance, withPaste)},
	{"convert", (*trial).convert, andCommonGroups(withPlane, withPattern, withPaste, withBandedOutput, withOtherOutput)},
	{"diff", (*trial).diff, andCommonGroups(withPlane, withPattern)},
	{"census", (*trial).census, andCommonGroups(withPlane, withPattern)},
	{"identify", (*trial).identify, andCommonGroups(withPlane, withPattern)},
	{"search", (*trial).search, andCommonGroups()},
	{"bench", (*trial).bench, andCommonGroups()},
}

func andCommonGroups(groups ...group) []group {
	return append(groups, withIsotropicRule, withOtherRule, withB0, withDeadEdges, withTwistedEdges, withRanks)
}

// A refusal says that none of some groups goes with one other, or with certain commands.
type refusal struct {
	groups   []group
	with     group
	commands []string
	except   []string // the commands in which the pair does work
	reason   string
}

var refusals = []refusal{
	{groups: []group{withB0}, with: withPlane, except: []string{"convert", "diff"},
		reason: "B0 would bring the whole plane to life. Use a grid with a size. `convert` and `diff` step nothing, so they take it."},
	{groups: []group{withDeadEdges, withTwistedEdges}, with: withPlane, commands: []string{"identify", "search"},
		reason: "The plane has no edges. Leave out one or the other."},
	{groups: []group{withUntilStable, withRanks}, with: withPlane,
		reason: "Finding a cycle and sharing rows among ranks both need a grid of fixed size. Use a torus, or give a pattern with no size and `--to`."},
	{groups: []group{withPairs}, with: withPlane,
		reason: "A list of pairs is read only with `--size`, and the plane has none. `convert` it first."},
	{groups: []group{withB0, withDeadEdges, withTwistedEdges, withChance}, with: withHashlife,
		reason: "Hashlife needs a square's future to be the same at any place and time, and empty space to stay empty. Use `--engine auto`."},
	{groups: []group{withUntilStable, withRanks}, with: withHashlife,
		reason: "Hashlife skips generations, and has one table in one process. Use `--engine auto`."},
	{groups: []group{withTwistedEdges, withPlane, withPattern}, with: withChance,
		reason: "Random draws are defined on a plain torus and with dead edges. Give one of those with `--size`."},
	{groups: []group{withUntilStable}, with: withChance,
		reason: "A grid that recurs by chance is in no cycle. Give `--to` alone."},
	{groups: []group{withOtherRule, withB0}, with: withCensus, commands: []string{"census", "identify", "search"},
		reason: "An object must behave the same when it is turned, and have empty space round it. Use an isotropic rule without B0."},
	{groups: []group{withTwistedEdges}, with: withRanks, except: []string{"sweep"},
		reason: "Ranks exchange only whole rows with their two neighbours. Use one process. `sweep` gives each rank whole grids, so it takes any edges."},
	{groups: []group{withFrames, withOtherOutput}, with: withRanks,
		reason: "No rank holds the whole grid. Write snapshots or a PBM, and `convert` or `render` them afterwards."},
	{groups: []group{withRanks}, commands: []string{"render", "watch", "diff", "census", "identify"},
		reason: "The command works in one process. Start it without `mpirun` or `srun`."},
	{groups: []group{withTwistedEdges}, with: withRuleList,
		reason: "`sweep --rules` takes no suffix. Sweep one `--rule` at a time, or use `--edges`."},
}

// A combination is the features of one trial.
type combination []feature

func (c combination) has(g group) bool {
	return slices.ContainsFunc(c, func(f feature) bool { return f.group == g })
}

// valueOf returns the value of the feature that fills the same slot as g, if there is one.
func (c combination) valueOf(g group) string {
	for _, f := range c {
		if f.slot == g.slot {
			return f.value
		}
	}
	return ""
}

func (c combination) String() string {
	var names []string
	for _, f := range c {
		names = append(names, strings.TrimSuffix(f.slot+"="+strings.ReplaceAll(f.value, "/", ""), "="))
	}
	return strings.Join(names, "+")
}

// combinations returns each feature that a command takes, and each pair of them.
func (s subject) combinations() (all []combination) {
	taken := slices.DeleteFunc(slices.Clone(features), func(f feature) bool { return !slices.Contains(s.takes, f.group) })
	for i, first := range taken {
		all = append(all, combination{first})
		for _, second := range taken[i+1:] {
			if first.slot != second.slot {
				all = append(all, combination{first, second})
			}
		}
	}
	return all
}

// conflicts returns the ways in which a refusal could name what is wrong with a combination.
// There are none if it should work.
func (s subject) conflicts(c combination) (conflicts []conflict) {
	for _, r := range refusals {
		for _, g := range r.groups {
			if c.has(g) && c.has(r.with) && !slices.Contains(r.except, s.name) {
				conflicts = append(conflicts, conflict{g.words, r.with.words})
			}
			if c.has(g) && slices.Contains(r.commands, s.name) {
				conflicts = append(conflicts, conflict{g.words, s.name + "|" + r.with.words})
			}
		}
	}
	return conflicts
}

// A conflict has an expression for each of two things that do not go together.
type conflict [2]string

func (c conflict) isNamedIn(message string) bool {
	names := func(words string) bool { return regexp.MustCompile(strings.Trim(words, "|")).MatchString(message) }
	return names(c[0]) && names(c[1])
}

func TestCombinations(t *testing.T) {
	for _, s := range subjects {
		for _, c := range s.combinations() {
			t.Run(s.name+"/"+c.String(), func(t *testing.T) {
				t.Parallel()
				s.try(newTrial(t, c, s.conflicts(c)))
			})
		}
	}
}

// These step a pattern on a torus, but must still write it as one of the plane.
func TestCombinationsOfThree(t *testing.T) {
	for _, c := range []combination{
		{{group: withPattern}, {group: withUntilStable}, {withOtherOutput, "cells"}},
		{{group: withPattern}, {group: withRanks}, {withBandedOutput, "pbm"}},
	} {
		t.Run(c.String(), func(t *testing.T) { newTrial(t, c, nil).run() })
	}
}

// What resume adds to a stored run is refused just as it would have been at the start.
func TestCombinationsInResume(t *testing.T) {
	run := subjects[0]
	resumeTakes := func(f feature) bool {
		return slices.Contains([]group{withHashlife, withUntilStable, withFrames, withRanks, withOtherOutput}, f.group)
	}
	for _, c := range run.combinations() {
		if conflicts := run.conflicts(c); conflicts != nil && slices.ContainsFunc(c, resumeTakes) {
			t.Run(c.String(), func(t *testing.T) {
				t.Parallel()
				trial := newTrial(t, slices.DeleteFunc(slices.Clone(c), resumeTakes), nil)
				trial.nextModel(0)
				trial.do("run", trial.soupOrInput(), []string{"--steps", "1", "--dir", trial.path("run")})
				trial.combination, trial.conflicts = c, conflicts
				trial.do("resume", []string{trial.path("run"), "--to", "9"}, trial.jobArgs())
			})
		}
	}
}

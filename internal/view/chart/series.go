package chart

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A series is the rows of a benchmark that make one line: they differ only in the
// variable that is drawn, and in what was tuned to suit it.
type series struct {
	traits   traits
	baseline string
	rows     []timing
}

// groupTimings sorts rows into series, and describes those.
func groupTimings(rows []timing, against Variable) (all []*series) {
	type key struct {
		traits                       traits
		series, baseline, halo, tile string
		workers                      float64
	}
	open := map[key]*series{}
	for _, m := range rows {
		k := key{traits: m.traits, baseline: m.baseline}
		switch against {
		case Workers:
			k.series, k.halo, k.tile = m.series, m.haloAsked, m.tileAsked
		case Halo:
			k.workers, k.tile = m.workers, m.tileAsked
		case Tile:
			k.workers, k.halo = m.workers, m.haloAsked
		}
		s := open[k]
		// Where files were joined, a series comes again.
		if s == nil || against == Workers && slices.ContainsFunc(s.rows, func(other timing) bool { return other.workers == m.workers }) {
			s = &series{traits: m.traits, baseline: m.baseline}
			all, open[k] = append(all, s), s
		}
		s.rows = append(s.rows, m)
	}
	tilesAsked := slices.ContainsFunc(rows, func(m timing) bool { return m.tileAsked != "" && m.tileAsked != "auto" })
	for _, s := range all {
		if against != Halo {
			s.traits[haloTrait] = s.describeHalo()
		}
		if against != Tile && tilesAsked {
			s.traits[tileTrait] = s.describeTile()
		}
		if workers := s.rows[0].workers; against != Workers && workers == 1 {
			s.traits[workersTrait] = "1 worker"
		} else if against != Workers {
			s.traits[workersTrait] = fmt.Sprintf("%.0f workers", workers)
		}
	}
	return all
}

// mostVaried returns the variable that has the most values on one line. Workers win a tie.
func mostVaried(rows []timing) Variable {
	best, most := Workers, 0
	for _, variable := range []Variable{Workers, Halo, Tile} {
		for _, s := range groupTimings(rows, variable) {
			values := map[string]bool{}
			for _, m := range s.rows {
				values[m.value(variable)] = true
			}
			if len(values) > most {
				best, most = variable, len(values)
			}
		}
	}
	return best
}

// value is equal in rows that have the same place on a variable's axis.
func (m timing) value(variable Variable) string {
	switch variable {
	case Halo:
		return fmt.Sprint(m.halo)
	case Tile:
		return m.tile.String()
	}
	return fmt.Sprint(m.workers)
}

func (s *series) describeHalo() string {
	byHalo := func(a, b timing) int { return cmp.Compare(a.halo, b.halo) }
	switch least, most := slices.MinFunc(s.rows, byHalo).halo, slices.MaxFunc(s.rows, byHalo).halo; {
	case most == 0:
		return ""
	case least < most:
		return fmt.Sprintf("halo %.0f to %.0f", least, most)
	default:
		return fmt.Sprintf("halo %.0f", most)
	}
}

func (s *series) describeTile() string {
	switch first := s.rows[0]; {
	case first.tileAsked == "auto":
		return "tuned tile"
	case first.tile == tileShape{}:
		return ""
	case slices.ContainsFunc(s.rows, func(m timing) bool { return m.tile != first.tile }):
		return "tile near " + strings.ReplaceAll(first.tileAsked, "x", "×")
	default:
		return "tile " + first.tile.String()
	}
}

// describe lists the traits of s that all series share, or else those they do not.
func describe(s *series, all []*series, shared bool) string {
	var words []string
	for i, trait := range s.traits {
		if differs := slices.ContainsFunc(all, func(other *series) bool { return other.traits[i] != trait }); trait != "" && differs != shared {
			words = append(words, trait)
		}
	}
	return strings.Join(words, ", ")
}

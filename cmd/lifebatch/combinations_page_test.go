package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The page's generated parts lie between comments that name them.
func TestCombinationsPage(t *testing.T) {
	const path = "../../docs/combinations.md"
	data, err := os.ReadFile(path)
	mustSucceed(t, err)
	page := strings.ReplaceAll(string(data), "\r\n", "\n")
	fresh := page
	for name, text := range map[string]string{"pairs": pairTable(), "commands": commandTable(), "reasons": reasonList(), "formats": formatTable()} {
		part := regexp.MustCompile(`(?s)<!-- generated: ` + name + ` -->.*?<!-- end -->`)
		if !part.MatchString(fresh) {
			t.Fatalf("the page has no place for the %s", name)
		}
		fresh = part.ReplaceAllLiteralString(fresh, "<!-- generated: "+name+" -->\n\n"+text+"\n<!-- end -->")
	}
	for i := range refusals {
		if !strings.Contains(fresh, fmt.Sprintf(" (%d) |", i+1)) {
			t.Errorf("no cell leads to reason %d", i+1)
		}
	}
	if os.Getenv("UPDATE_SCRIPTS") != "" {
		mustSucceed(t, os.WriteFile(path, []byte(fresh), 0o666))
	} else if fresh != page {
		t.Errorf("%s is stale; run the test with UPDATE_SCRIPTS=1", path)
	}
}

// A pageTable merges rows that have the same cells.
type pageTable struct {
	headings []string
	titles   []string
	cells    [][]string
}

func (t *pageTable) add(title string, cells []string) {
	if i := slices.IndexFunc(t.cells, func(row []string) bool { return slices.Equal(row, cells) }); i >= 0 {
		t.titles[i] += "; " + title
		return
	}
	t.titles, t.cells = append(t.titles, title), append(t.cells, cells)
}

func (t *pageTable) String() string {
	text := "| | " + strings.Join(t.headings, " | ") + " |\n" + strings.Repeat("|---", len(t.headings)+1) + "|\n"
	for i, title := range t.titles {
		text += "| " + title + " | " + strings.Join(t.cells[i], " | ") + " |\n"
	}
	return text
}

// groupsOf returns a command's groups, in the order of the features.
func groupsOf(s subject) (groups []group) {
	for _, f := range features {
		if slices.Contains(s.takes, f.group) && !slices.Contains(groups, f.group) {
			groups = append(groups, f.group)
		}
	}
	return groups
}

// verdict gives the number of the first refusal that applies, if any.
func verdict(applies func(refusal) bool) string {
	if i := slices.IndexFunc(refusals, applies); i >= 0 {
		return fmt.Sprintf("**no** (%d)", i+1)
	}
	return "yes"
}

// pairTable needs a column only for each group that a refusal is with.
func pairTable() string {
	var table pageTable
	groups := groupsOf(subjects[0])
	columns := slices.DeleteFunc(slices.Clone(groups), func(g group) bool {
		return !slices.ContainsFunc(refusals, func(r refusal) bool { return r.with == g })
	})
	for _, column := range columns {
		table.headings = append(table.headings, column.title)
	}
	for _, g := range groups {
		var cells []string
		for _, column := range columns {
			cells = append(cells, verdict(func(r refusal) bool {
				return r.with == column && slices.Contains(r.groups, g) || r.with == g && slices.Contains(r.groups, column)
			}))
			if g == column {
				cells[len(cells)-1] = ""
			}
		}
		table.add(g.title, cells)
	}
	return table.String()
}

func commandTable() string {
	columns := []group{withOtherRule, withB0, withDeadEdges, withTwistedEdges, withPlane, withHashlife, withChance, withPaste, withRanks}
	var table pageTable
	for _, column := range columns {
		table.headings = append(table.headings, column.title)
	}
	for _, s := range subjects {
		var cells []string
		for _, g := range columns {
			cells = append(cells, commandCell(s, g))
		}
		table.add("`"+s.name+"`", cells)
	}
	return table.String()
}

func commandCell(s subject, g group) string {
	refuses := func(r refusal) bool { return slices.Contains(r.commands, s.name) }
	if g == withPlane && slices.ContainsFunc(refusals, func(r refusal) bool { return refuses(r) && r.with == g }) {
		return "always"
	} else if !slices.Contains(s.takes, g) {
		return ""
	}
	cell := verdict(func(r refusal) bool { return refuses(r) && slices.Contains(r.groups, g) })
	// The table of pairs has only the features of run.
	for i, r := range refusals {
		if slices.Contains(r.groups, g) && slices.Contains(s.takes, r.with) && !slices.Contains(subjects[0].takes, r.with) {
			cell += fmt.Sprintf(", but not with %s (%d)", r.with.title, i+1)
		}
	}
	return cell
}

func reasonList() (text string) {
	for i, r := range refusals {
		text += fmt.Sprintf("%d. %s\n", i+1, r.reason)
	}
	return text
}

func formatTable() string {
	table := pageTable{headings: []string{"Size", "Plane", "Rule", "Edges", "Generation", "Chance"}}
	for _, f := range formatFamilies {
		title := "`" + strings.Join(f.names, "`, `") + "`"
		if f.readOnly {
			title += " (read only)"
		}
		var cells []string
		for _, holds := range []bool{f.size, f.plane, f.rule, f.edges, f.generation, f.chance} {
			cells = append(cells, map[bool]string{true: "yes", false: "no"}[holds])
		}
		table.add(title, cells)
	}
	return table.String()
}

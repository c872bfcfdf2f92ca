package pattern

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/lifebatch/lifebatch/tile"
)

// A comment that can only be meant as a rule is one, so that an unknown rule
// is refused. One that may as well be prose, such as "!R pentomino" or
// "#Random soup", is a rule only if the rest of it looks like one.

var (
	taggedRule   = regexp.MustCompile(`^#[rR](?:\s+(\S.*)|([A-Z][a-z]\S*))$`)
	labelledRule = regexp.MustCompile(`(?i)^[!#]\s*rule\s*[:=]\s*(\S+)$`)
	possibleRule = regexp.MustCompile(`(?i)^[!#]\s*r(?:ules?)?\s*[:=]?\s*(\S.+)$`)
	ruleNotation = regexp.MustCompile(`(?i)^(?:[bs]?(?:\d[-\w]*)?/[bs\d/]|[bs]?\d+/$|b\d[-\w]*s\d|map[\w+/]{22}|r\d+,c\d)`)
	barelyRule   = regexp.MustCompile(`(?i)^(?:[\d_]+|[bs]+[hv])$`) // parses, but is likelier a label such as R_2
	twoNumbers   = regexp.MustCompile(`^[-+]?\d+[\s,]+[-+]?\d+$`)
)

// ruleComment returns the rule in a trimmed comment of RLE, Life 1.05, Life
// 1.06 or Macrocell, which have #R for it.
func ruleComment(line []byte) (rule string, ok bool) {
	if match := taggedRule.FindSubmatch(line); match != nil {
		// In some RLE files #R gives a position, which Golly ignores.
		return string(match[1]) + string(match[2]), !twoNumbers.Match(match[1])
	}
	return likelyRule(line)
}

// likelyRule returns the rule in a trimmed comment that may be prose.
func likelyRule(line []byte) (rule string, ok bool) {
	match := possibleRule.FindSubmatch(line)
	if match == nil {
		return "", false
	}
	rule = string(match[1])
	if rule[0] == '/' && !isDigit(rule[1]) {
		return "", false // "r/spaceships" is a forum
	}
	name, _, _ := strings.Cut(rule, ":")
	_, _, err := parseFileRule(name)
	return rule, err == nil && !barelyRule.MatchString(name) || ruleNotation.MatchString(name)
}

// A ruleMention is the first rule other than Life that a comment or a title names.
type ruleMention struct {
	rule tile.Rule
	line int // 0 if there is none
}

var ruleInProse = regexp.MustCompile(`(?i)\b(B[0-8][-0-8a-z]*/S[-0-8a-z]*)(?:$|[^-\w/])`)

// noteMentionedRule looks for a rule in prose. It may be about another pattern,
// so it is never used, but it casts doubt on a file that states no rule.
func (c *canvas) noteMentionedRule(number int, line []byte) {
	if c.hasRule || c.mentioned.line > 0 || bytes.IndexByte(line, '/') < 0 {
		return
	}
	for _, match := range ruleInProse.FindAllSubmatch(line, -1) {
		if rule, err := tile.ParseRule(string(match[1])); err == nil {
			if rule != tile.Life() {
				c.mentioned = ruleMention{rule, number}
			}
			return
		}
	}
}

package rule

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// longestText is many times the length of any rule, however it is spaced out.
const longestText = 4096

// Parse reads any spelling that tile.ParseRule lists. An error quotes the faulty
// part, or names the family of a rule that is not supported.
func Parse(text string) (r Rule, err error) {
	const wayOut = "use a two-state rule such as B3/S23, B2-a/S12 or B2/S34H"
	if len(strings.TrimSpace(text)) > longestText {
		return Rule{}, fmt.Errorf("rule %.20q... is %d bytes long, which no rule is; %s", text, len(text), wayOut)
	}
	compact := strings.Join(strings.Fields(text), "")
	lower := strings.ToLower(compact)
	isMap := len(compact) >= len(mapPrefix) && strings.EqualFold(compact[:len(mapPrefix)], mapPrefix)
	if isMap {
		r, err = parseMap(compact[len(mapPrefix):])
	} else {
		r, err = parseConditions(expandName(lower))
	}
	if err == nil {
		return r, nil
	}
	for _, family := range otherFamilies {
		// A slip in a MAP's digits is better told by its own error.
		if family.form.MatchString(lower) && !(isMap && family.reason == noSuchName) {
			return Rule{}, fmt.Errorf("rule %.100q is not supported: %s; %s", text, family.reason, wayOut)
		}
	}
	if errors.Is(err, errNoParts) {
		return Rule{}, fmt.Errorf("unknown rule %.100q: %s", text, wayOut)
	}
	return Rule{}, fmt.Errorf("rule %.100q is malformed: %w", text, err)
}

// ParseMarked is Parse for a file's rule, which may end in History or Super. It is
// then marked: its cells have further states, of which the odd ones are alive.
func ParseMarked(text string) (r Rule, marked bool, err error) {
	if r, err = Parse(text); err == nil {
		return r, false, nil // a MAP's own digits could spell either word
	}
	text = strings.TrimSpace(text)
	for _, word := range []string{"History", "Super"} {
		if end := len(text) - len(word); end > 0 && strings.EqualFold(text[end:], word) {
			r, err = Parse(text[:end])
			return r.asMarked(), true, err
		}
	}
	return r, false, err
}

var errNoParts = errors.New("it has no B, S or slash")

// parseConditions reads births and survivals in lower case, and the lattice after them.
func parseConditions(text string) (r Rule, err error) {
	if rest, ok := strings.CutSuffix(text, "h"); ok {
		text, r.lattice = rest, hexagonal
	} else if rest, ok := strings.CutSuffix(text, "v"); ok {
		text, r.lattice = rest, vonNeumann
	}
	parts, err := splitParts(text)
	if err != nil {
		return r, err
	}
	for state, part := range parts {
		set, err := parsePart(part, r.lattice, state)
		if err != nil {
			return r, err
		}
		r.table = r.table.union(set)
	}
	return r, nil
}

// splitParts returns the births and the survivals, without their B and S. A part
// that lacks its letter is whichever the other is not, and with neither letter
// the survivals come first.
func splitParts(text string) (parts [2]string, err error) {
	var first, second string
	if at := strings.IndexAny(text, "/_"); at >= 0 {
		first, second = text[:at], text[at+1:]
	} else if at := strings.LastIndexAny(text, "bs"); at >= 0 {
		first, second = text[:at], text[at:]
		if first != "" && isDigit(first[0]) {
			// Golly 3 reads 23B3 as B23/S, and later versions read it as B3/S23.
			return parts, fmt.Errorf("%.20q could be births or survivals; put B or S before it", first)
		}
	} else {
		return parts, errNoParts
	}
	firstTag, first := cutTag(first)
	secondTag, second := cutTag(second)
	switch {
	case firstTag != 0 && firstTag == secondTag:
		return parts, fmt.Errorf("it has %c twice", firstTag)
	case firstTag == 'B' || secondTag == 'S':
		return [...]string{dead: first, alive: second}, nil
	}
	return [...]string{dead: second, alive: first}, nil
}

// cutTag takes a part's B or S, which Golly also allows at its end.
func cutTag(part string) (tag byte, rest string) {
	for _, tag := range []string{"b", "s"} {
		rest, ok := strings.CutPrefix(part, tag)
		if !ok {
			rest, ok = strings.CutSuffix(part, tag)
		}
		if ok {
			return tag[0] - 'a' + 'A', rest
		}
	}
	return 0, part
}

// A manner is how a count has been given.
type manner uint8

const (
	notYet manner = iota
	whole
	someLetters
	allButLetters
)

// parsePart returns the neighbourhoods of a part such as "2-i34q".
func parsePart(part string, l lattice, state int) (set Table, err error) {
	var given [9]manner
	for part != "" {
		end := 1
		for end < len(part) && !isDigit(part[end]) {
			end++
		}
		term := part[:end]
		part = part[end:]

		count, how, named, err := parseTerm(term, l, state)
		if err != nil {
			return set, err
		}
		switch {
		case given[count] != notYet && given[count] != how:
			// Golly steps one rule for these, and prints another.
			return set, fmt.Errorf("%.20q contradicts an earlier %d; give each count once", term, count)
		case how == someLetters:
			set = set.union(named)
		case given[count] == notYet:
			set = set.union(withCount[l][state][count]).without(named)
		default:
			set = set.without(named)
		}
		given[count] = how
	}
	return set, nil
}

// parseTerm reads a count, and the neighbourhoods that its letters name.
func parseTerm(term string, l lattice, state int) (count int, how manner, named Table, err error) {
	if !isDigit(term[0]) {
		return 0, 0, named, fmt.Errorf("%.20q stands where a count of neighbours should", term)
	}
	if count = int(term[0] - '0'); count > l.size() {
		return 0, 0, named, fmt.Errorf("it counts %d, and a cell has only %d neighbours in the %s neighbourhood", count, l.size(), lattices[l].name)
	}
	rest, negated := strings.CutPrefix(term[1:], "-")
	for i := range len(rest) {
		place := strings.IndexByte(letters[count], rest[i])
		if place < 0 || l != moore {
			letter, _ := utf8.DecodeRuneInString(rest[i:])
			return 0, 0, named, badLetter(count, letter, l)
		}
		named = named.union(withLetter[state][count][place])
	}
	switch {
	case rest == "":
		return count, whole, named, nil
	case negated:
		return count, allButLetters, named, nil
	}
	return count, someLetters, named, nil
}

func badLetter(count int, letter rune, l lattice) error {
	pair := fmt.Sprintf("%d%c", count, letter)
	switch {
	case letter == 'h' || letter == 'v':
		return fmt.Errorf("in %q, H or V must come once, at the end of the rule", pair)
	case !strings.ContainsRune(letters[4], letter):
		return fmt.Errorf("%q is out of place after %d", letter, count)
	case l != moore:
		return fmt.Errorf("%q has a Hensel letter, and the %s neighbourhood takes none", pair, lattices[l].name)
	case letters[count] == "":
		return fmt.Errorf("there is no neighbourhood %q; %d takes no letters", pair, count)
	}
	return fmt.Errorf("there is no neighbourhood %q; the letters for %d are %s", pair, count, letters[count])
}

func isDigit(char byte) bool { return '0' <= char && char <= '9' }

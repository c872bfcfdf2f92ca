package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/batch/sweep"
	"github.com/lifebatch/lifebatch/internal/store/anytext"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/tile"
)

// ruleList is the value of --rules. It notes the files that it reads.
func ruleList(target *[]tile.Rule, files *[]string) pflag.Value {
	list := listOf(target, parseListedRule)
	return listValue{func(text string) (err error) {
		path, isFile := strings.CutPrefix(text, "@")
		var rules []tile.Rule
		switch {
		case isFile:
			rules, err = loadRules(path)
			*files = append(*files, path)
		case strings.EqualFold(strings.TrimSpace(text), "all"):
			rules = sweep.AllRules()
		default:
			return list.Set(text)
		}
		*target = append(*target, rules...)
		return err
	}, func(string) bool { return false }}
}

func parseListedRule(text string) (tile.Rule, error) {
	if strings.Contains(text, ":") {
		return tile.Rule{}, errors.New("a rule in a list takes no suffix; give --size and --edges")
	}
	return tile.ParseRule(text)
}

func loadRules(path string) ([]tile.Rule, error) {
	file, err := disk.OpenFile(path, os.O_RDONLY)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, vfs.Cause(err))
	}
	defer file.Close()
	return readRules(file, path)
}

// readRules takes rules separated by commas or line ends. A # starts a comment.
func readRules(in io.Reader, path string) (rules []tile.Rule, err error) {
	const bytesEach = 768 // in a sweep, with its summary
	mostRules := int(min(1<<22, memory.Limit()/bytesEach))
	lines := bufio.NewScanner(anytext.Reader(bufio.NewReader(in)))
	lines.Buffer(nil, 16<<20) // all B/S rules fit on one line
	for number := 1; lines.Scan(); number++ {
		line, _, _ := strings.Cut(lines.Text(), "#")
		for item := range strings.SplitSeq(line, ",") {
			if item = strings.TrimSpace(item); item == "" {
				continue
			}
			r, err := parseListedRule(item)
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", number, err)
			}
			if rules = append(rules, r); len(rules) > mostRules {
				return nil, fmt.Errorf("%s lists over %d rules, which is all that there is room for; split it into several sweeps", path, mostRules)
			}
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return nil, fmt.Errorf("%s has a line too long for a list of rules; write one on each line", path)
	} else if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, vfs.Cause(err))
	}
	if rules == nil {
		return nil, fmt.Errorf("%s lists no rules; write one on each line", path)
	}
	return rules, nil
}

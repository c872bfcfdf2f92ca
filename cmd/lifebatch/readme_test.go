package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func readmeBlocks(t *testing.T, language string) (blocks []string) {
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile("(?s)```"+language+"\r?\n(.*?)```").FindAllSubmatch(readme, -1) {
		blocks = append(blocks, string(match[1]))
	}
	return blocks
}

// The README's commands run in order, in one folder, with less work to do.
func TestReadmeCommands(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir+"/examples", os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}
	shrink := strings.NewReplacer(
		"go run ./cmd/lifebatch", "lifebatch", "16384", "200", "1-1000", "1-3", "20000", "20",
		" bench ", " bench --size 64 --to 10 ", " watch ", " watch --to 2 ",
	)
	ran := 0
	for line := range strings.Lines(strings.Join(readmeBlocks(t, "sh"), "")) {
		line, _, _ = strings.Cut(shrink.Replace(line), "#")
		if words := strings.Fields(line); len(words) > 0 && words[0] == "lifebatch" {
			command := exec.Command(words[0], words[1:]...) // TestMain has put it on the PATH
			command.Dir = dir
			if output, err := command.CombinedOutput(); err != nil {
				t.Errorf("%s: %v\n%s", line, err, output)
			}
			ran++
		}
	}
	if ran == 0 {
		t.Error("no command was found")
	}
}

// The README's Go code is part of an example that is compiled and run.
func TestReadmeCode(t *testing.T) {
	example, err := os.ReadFile("../../snapshot/example_job_test.go")
	if err != nil {
		t.Fatal(err)
	}
	squeeze := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	if blocks := readmeBlocks(t, "go"); len(blocks) != 1 || !strings.Contains(squeeze(string(example)), squeeze(blocks[0])) {
		t.Errorf("the README's code is not that of the example:\n%s", blocks)
	}
}

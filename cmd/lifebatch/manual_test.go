package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

const readme = "../../README.md"

// A manualPage is the Markdown of the README, or of a page of docs.
type manualPage string

func readPage(t *testing.T, path string) manualPage {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return manualPage(strings.ReplaceAll(string(text), "\r\n", "\n"))
}

// readManual returns every page by its path.
func readManual(t *testing.T) map[string]manualPage {
	paths, err := filepath.Glob("../../docs/*.md")
	if err != nil || len(paths) == 0 {
		t.Fatal("no docs were found", err)
	}
	pages := map[string]manualPage{}
	for _, path := range append(paths, readme) {
		pages[filepath.Clean(path)] = readPage(t, path)
	}
	return pages
}

// find returns the first group of each match of an expression.
func (p manualPage) find(expression string) (found []string) {
	for _, match := range regexp.MustCompile(expression).FindAllStringSubmatch(string(p), -1) {
		found = append(found, match[1])
	}
	return found
}

func (p manualPage) blocks(language string) []string {
	return p.find("(?s)```" + language + "\n(.*?)```")
}

// anchors returns the names by which links reach the page's headings.
func (p manualPage) anchors() (names []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range p.find(`(?m)^#+ (.*)$`) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading), ""), " ", "-"))
	}
	return names
}

// argumentsIn returns what a line of shell passes to lifebatch, if it runs it.
func argumentsIn(line string) (arguments []string, found bool) {
	_, rest, found := strings.Cut(line, "lifebatch ")
	for _, word := range regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`).FindAllString(rest, -1) {
		if word == "|" || word == "#" {
			break
		}
		arguments = append(arguments, strings.Trim(word, `"'`))
	}
	return arguments, found
}

func folderWithExamples(t *testing.T) string {
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}
	return dir
}

func runExample(t *testing.T, dir, line string) string {
	arguments, _ := argumentsIn(line)
	command := exec.CommandContext(t.Context(), "lifebatch", arguments...) // TestMain has put it on the PATH
	command.Dir = dir
	output, err := command.CombinedOutput()
	if differs := arguments[0] == "diff" && command.ProcessState.ExitCode() == 1; err != nil && !differs {
		t.Errorf("%s: %v\n%s", line, err, output)
	}
	return string(output)
}

// checkSessions runs a page's console blocks in order. A line of three dots stands for any output.
func checkSessions(t *testing.T, dir string, page manualPage) {
	for _, example := range strings.Split("\n"+strings.Join(page.blocks("console"), ""), "\n$ ")[1:] {
		line, shown, _ := strings.Cut(example, "\n")
		wanted := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSuffix(shown, "\n")), `\.\.\.`, ".*")
		got := runExample(t, dir, line)
		if shown != "" && !regexp.MustCompile("(?s)^"+wanted+"\n?$").MatchString(got) {
			t.Errorf("%s prints:\n%s\nbut the page shows:\n%s", line, got, shown)
		}
	}
}

func TestManualShowsRealOutput(t *testing.T) {
	for path, page := range readManual(t) {
		if path != filepath.Clean(readme) && page.blocks("console") != nil {
			t.Run(filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				checkSessions(t, folderWithExamples(t), page)
			})
		}
	}
}

// The README's other commands run too, with less work to do.
func TestReadmeCanBeFollowed(t *testing.T) {
	t.Parallel()
	dir, page := folderWithExamples(t), readPage(t, readme)
	checkSessions(t, dir, page)
	shrink := strings.NewReplacer("16384", "200", "20000", "20", " bench ", " bench --size 64 --to 10 ", " watch ", " watch --to 2 ")
	lines := manualPage(strings.Join(page.blocks("sh"), "")).find(`(lifebatch .*)`)
	if len(lines) == 0 || page.blocks("console") == nil {
		t.Error("no command was found")
	}
	for _, line := range lines {
		runExample(t, dir, shrink.Replace(line))
	}
}

func TestManualsCommandsParse(t *testing.T) {
	for path, page := range readManual(t) {
		shell := strings.Join(slices.Concat(page.blocks("sh"), page.blocks("text")), "")
		for line := range strings.Lines(strings.ReplaceAll(shell, "\\\n", "")) {
			arguments, _ := argumentsIn(line)
			if len(arguments) == 0 {
				continue
			}
			command, flags, err := silentApp().rootCommand().Find(arguments)
			if err == nil {
				err = command.ParseFlags(flags)
			}
			if err == nil {
				err = command.ValidateArgs(command.Flags().Args())
			}
			if err != nil {
				t.Errorf("%s: %s: %v", path, strings.TrimSpace(line), err)
			}
		}
	}
}

func TestManualNamesEveryFlag(t *testing.T) {
	named := []string{"out"} // known as -o
	for _, page := range readManual(t) {
		named = append(named, page.find(`--([a-z-]+)`)...)
	}
	for _, command := range silentApp().commands() {
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if !slices.Contains(named, flag.Name) {
				t.Errorf("no page has %s --%s", command.Name(), flag.Name)
			}
		})
	}
}

func TestManualsLinksLeadSomewhere(t *testing.T) {
	pages := readManual(t)
	for path, page := range pages {
		for _, link := range page.find(`\]\(([^):]+)\)`) {
			file, anchor, _ := strings.Cut(link, "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(pages[target].anchors(), anchor) {
				t.Errorf("%s: the link to %s leads nowhere", path, link)
			}
		}
	}
}

// The first Go code of the manual is part of an example that is compiled and run.
func TestManualsGoCode(t *testing.T) {
	squeeze := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	example := squeeze(string(readPage(t, "../../snapshot/example_job_test.go")))
	if blocks := readPage(t, "../../docs/go.md").blocks("go"); len(blocks) == 0 || !strings.Contains(example, squeeze(blocks[0])) {
		t.Errorf("the manual's code is not that of the example:\n%s", blocks)
	}
}

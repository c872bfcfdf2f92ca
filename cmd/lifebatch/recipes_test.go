package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// An interpreter is the command that runs the code given as its last argument.
type interpreter []string

func findOctave(t *testing.T) interpreter {
	return findInterpreter(t, "Octave", "1;", interpreter{"octave-cli", "--norc", "--no-history", "--quiet", "--eval"})
}

// findPython also tries the system's own, since another on the PATH may lack NumPy.
func findPython(t *testing.T) interpreter {
	return findInterpreter(t, "NumPy", "import numpy", interpreter{"python3", "-c"}, interpreter{"/usr/bin/python3", "-c"})
}

func findInterpreter(t *testing.T, name, probe string, candidates ...interpreter) interpreter {
	for _, candidate := range candidates {
		if candidate.command(probe).Run() == nil {
			return candidate
		}
	}
	if os.Getenv("CI") == "true" {
		t.Fatal(name, "is not installed")
	}
	t.Skip(name, "is not installed")
	return nil
}

func (i interpreter) command(code string) *exec.Cmd {
	return exec.Command(i[0], append(i[1:len(i):len(i)], code)...)
}

// run runs code in an empty folder. TestMain has put lifebatch on the PATH.
func (i interpreter) run(t *testing.T, code string) {
	command := i.command(code)
	command.Dir, command.Env = t.TempDir(), append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s\nin:\n%s", err, output, code)
	}
}

// Each recipe checks its own result.
func TestRecipes(t *testing.T) {
	page := readPage(t, "../../docs/recipes.md")
	for language, find := range map[string]func(*testing.T) interpreter{"matlab": findOctave, "python": findPython} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			recipes := page.blocks(language)
			if len(recipes) == 0 {
				t.Fatal("no recipe was found")
			}
			i := find(t)
			for _, recipe := range recipes {
				i.run(t, recipe)
			}
		})
	}
}

func TestOctaveBothWays(t *testing.T) {
	t.Parallel()
	code, err := os.ReadFile(filepath.Join("testdata", "both_ways.m"))
	if err != nil {
		t.Fatal(err)
	}
	findOctave(t).run(t, string(code))
}

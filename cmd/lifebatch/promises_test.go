package main

import (
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"golang.org/x/tools/go/packages"
)

const module = "github.com/lifebatch/lifebatch/"

// expectListing compares what exists with a file of what has been promised.
// With UPDATE_SCRIPTS set it adds new lines, but it never removes one.
func expectListing(t *testing.T, name string, present []string) {
	path := filepath.Join("testdata", "promises", name)
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range promised {
		if !slices.Contains(present, line) {
			t.Errorf("a promise is broken: %s", line)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(promised, present))))
	if os.Getenv("UPDATE_SCRIPTS") != "" {
		if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, line := range all {
		if !slices.Contains(promised, line) {
			t.Errorf("new, and forever once released; set UPDATE_SCRIPTS=1 to list it: %s", line)
		}
	}
}

func TestCommandsAndFlagsAreKept(t *testing.T) {
	var present []string
	for _, command := range silentApp().commands() {
		present = append(present, command.Name())
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			value := " VALUE"
			if flag.NoOptDefVal != "" {
				value = ""
			}
			present = append(present, command.Name()+" --"+flag.Name+value)
			if flag.Shorthand != "" {
				present = append(present, command.Name()+" -"+flag.Shorthand+value)
			}
		})
	}
	expectListing(t, "commands.txt", present)
}

func loadModule(t *testing.T, mode packages.LoadMode) []*packages.Package {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | mode, Dir: "../.."}, "./...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("the module does not load: %v", err)
	}
	return loaded
}

func TestPublicAPIIsKept(t *testing.T) {
	var present []string
	for _, p := range loadModule(t, packages.NeedTypes) {
		if p.Name == "main" || strings.Contains(p.PkgPath, "/internal") {
			continue
		}
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() {
				present = append(present, describe(object)...)
			}
		}
	}
	for _, line := range present {
		if strings.Contains(line, "internal/") {
			t.Errorf("an internal type shows: %s", line)
		}
	}
	expectListing(t, "api.txt", present)
}

// describe gives a line for an object, and one for each exported field and method.
func describe(object types.Object) (lines []string) {
	short := func(p *types.Package) string { return strings.TrimPrefix(p.Path(), module) }
	name := short(object.Pkg()) + "." + object.Name()
	if constant, ok := object.(*types.Const); ok {
		return []string{fmt.Sprintf("%s const %s = %s", name, types.TypeString(object.Type(), short), constant.Val())}
	}
	if _, ok := object.(*types.TypeName); !ok {
		return []string{name + " " + types.TypeString(object.Type(), short)}
	}
	shape := types.TypeString(object.Type().Underlying(), short)
	if structure, ok := object.Type().Underlying().(*types.Struct); ok {
		shape = "struct"
		for i := range structure.NumFields() {
			if field := structure.Field(i); field.Exported() {
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s.%s %s %s", name, field.Name(), types.TypeString(field.Type(), short), structure.Tag(i))))
			}
		}
	}
	for selection := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		if method := selection.Obj(); method.Exported() {
			lines = append(lines, fmt.Sprintf("%s.%s %s", name, method.Name(), types.TypeString(method.Type(), short)))
		}
	}
	return append(lines, name+" type "+shape)
}

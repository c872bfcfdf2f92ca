package main

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// mayImport has the layers of docs/architecture.md, and the others that each may use.
var mayImport = map[string]string{
	"base":      "",
	"comm":      "base",
	"grid":      "base comm",
	"reference": "base grid",
	"kernel":    "base grid",
	"engine":    "base comm grid kernel",
	"store":     "base comm grid",
	"bench":     "base comm grid reference engine",
	"view":      "base grid engine store",
	"batch":     "base comm grid kernel engine store",
	"cmd":       "base comm grid engine store bench view batch",
}

// layerOf returns a package's folder in internal, or the one of which it is the public face.
func layerOf(path string) string {
	if path == "worker/batch" {
		return "batch"
	}
	folder, _, _ := strings.Cut(strings.TrimPrefix(path, "internal/"), "/")
	return cmp.Or(map[string]string{"tile": "grid", "worker": "engine", "snapshot": "store"}[folder], folder)
}

// eachImport visits the module's imports of its own packages.
func eachImport(t *testing.T, visit func(from, to string)) {
	for _, p := range loadModule(t, packages.NeedImports) {
		for path := range p.Imports {
			if to, own := strings.CutPrefix(path, module); own {
				visit(strings.TrimPrefix(p.PkgPath, module), to)
			}
		}
	}
}

func TestImportsRunOneWay(t *testing.T) {
	eachImport(t, func(from, to string) {
		allowed, known := mayImport[layerOf(from)]
		if !known {
			t.Errorf("%s is in no layer", from)
		} else if layerOf(to) != layerOf(from) && !slices.Contains(strings.Fields(allowed), layerOf(to)) {
			t.Errorf("%s imports %s", from, to)
		}
	})
}

func TestOnlySomePackagesKnowOfRanksOrSteppers(t *testing.T) {
	importers := map[string]string{
		"comm":          "lifebatch bench batch job sweep search meeting gridfile rundir snapfile cycle engine checkpoint cells mpi commtest",
		"comm/mpi":      "lifebatch",
		"engine/sparse": "engine",
		"engine/dense":  "engine sparse",
	}
	eachImport(t, func(from, to string) {
		if allowed, ruled := importers[strings.TrimPrefix(to, "internal/")]; ruled && !slices.Contains(strings.Fields(allowed), path.Base(from)) {
			t.Errorf("%s imports %s", from, to)
		}
	})
}

// A program that imports a public package gets no more than it needs.
func TestPublicPackagesStayLight(t *testing.T) {
	forbidden := map[string][]string{
		"tile":                     {"worker", "snapshot", "bench", "internal/kernel", "internal/store/vfs"},
		"worker":                   {"snapshot", "bench", "internal/store/vfs"},
		"worker/batch":             {"bench", "internal/view/render", "internal/comm/mpi"},
		"snapshot":                 {"worker", "bench", "snapshot/pattern"},
		"snapshot/pattern":         {"worker", "bench", "snapshot"},
		"bench":                    {"internal/batch/job", "internal/view/chart", "internal/comm/mpi"},
		"internal/reference/naive": {"worker", "internal/kernel"},
	}
	for _, p := range loadModule(t, packages.NeedImports|packages.NeedDeps) {
		name := strings.TrimPrefix(p.PkgPath, module)
		banned, ruled := forbidden[name]
		packages.Visit([]*packages.Package{p}, nil, func(dependency *packages.Package) {
			if path := strings.TrimPrefix(dependency.PkgPath, module); slices.Contains(banned, path) || ruled && strings.HasPrefix(path, "gonum.org/") {
				t.Errorf("%s depends on %s", name, path)
			}
		})
	}
}

package codegen

import (
	"fmt"
	"strings"
)

// SourceFiles returns the kernel package's generated files by name, not yet formatted.
func SourceFiles() map[string]string {
	const (
		unlessPureGo = "//go:build !purego\n\n"
		preamble     = "package kernel\n\nimport \"github.com/lifebatch/lifebatch/internal/kernel/codegen\"\n\n"
	)
	return map[string]string{
		"layout_gen.go":      layoutConstants(),
		"loops_gen.go":       preamble + portableSource() + loopTable(Portable),
		"loops_gen_amd64.go": unlessPureGo + preamble + declarations(AVX2) + declarations(AVX512),
		"loops_gen_amd64.s":  unlessPureGo + assembly(AVX2, AVX512),
		"loops_gen_arm64.go": unlessPureGo + preamble + declarations(NEON) + declarations(SHA3),
		"loops_gen_arm64.s":  unlessPureGo + assembly(NEON, SHA3),
	}
}

// builtInRules are those that need no compiling.
var builtInRules = []struct {
	field, name string
	gates       ruleGates
}{{"life", "Life", life}, {"totalistic", "Totalistic", totalistic}}

func builtInLoops(m Machine) (loops []*body) {
	for _, rule := range builtInRules {
		for layout := range Layouts {
			loops = append(loops, m.describeStep(rule.name, rule.gates, layout))
		}
	}
	return append(loops, otherLoops(m)...)
}

func assembly(machines ...Machine) string {
	out := listing{text: new(strings.Builder)}
	out.text.WriteString("#include \"textflag.h\"\n")
	for _, m := range machines {
		for _, loop := range builtInLoops(m) {
			out.add(loop)
		}
	}
	return out.text.String()
}

func declarations(m Machine) string {
	var out strings.Builder
	for _, loop := range builtInLoops(m) {
		fmt.Fprintf(&out, "//go:noescape\nfunc %s%s\n\n", loop.symbol(), signature)
	}
	return out.String() + loopTable(m)
}

func loopTable(m Machine) string {
	var out strings.Builder
	fmt.Fprintf(&out, "var loops%s = loops{\nmachine: &codegen.%[1]s,\nvectorSize: %d,\n", m.name, m.bytes)
	if m == AVX512 {
		fmt.Fprintf(&out, "narrower: &loops%s,\n", AVX2.name)
	} else if m != Portable {
		fmt.Fprintf(&out, "narrower: &loops%s,\n", Portable.name)
	}
	for _, rule := range builtInRules {
		fmt.Fprintf(&out, "%s: steps{", rule.field)
		for layout := range Layouts {
			fmt.Fprintf(&out, "%s, ", m.describeStep(rule.name, rule.gates, layout).symbol())
		}
		out.WriteString("},\n")
	}
	for _, loop := range otherLoops(m) {
		fmt.Fprintf(&out, "%s: %s,\n", loop.name, loop.symbol())
	}
	return out.String() + "}\n\n"
}

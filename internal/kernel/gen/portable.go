package main

import (
	"fmt"
	"log"
	"slices"
	"strings"
)

// portableSource translates the loops to Go, with a uint64 for a vector.
func portableSource() string {
	var out strings.Builder
	out.WriteString("import \"math/bits\"\n\n")
	for _, loop := range loopsFor(portable) {
		fmt.Fprintf(&out, "func %s%s {\n", loop.symbol(), signature)
		if !slices.ContainsFunc(loop.steps, func(v *value) bool { return v.op == opStore }) {
			out.WriteString("}\n\n") // it only prefetches
			continue
		}
		for _, c := range loop.cursors() {
			fmt.Fprintf(&out, "p%d := at[%[1]d]\n", c)
		}
		out.WriteString("for i := 0; vectors > 0; i, vectors = i+step, vectors-1 {\n")
		names := map[*value]string{}
		define := func(v *value, expression string) {
			names[v] = fmt.Sprintf("v%d", len(names))
			fmt.Fprintf(&out, "%s := %s\n", names[v], expression)
		}
		for _, v := range loop.steps {
			if v.op == opPrefetch {
				continue // Go has no way to say it
			}
			var in []string
			for _, input := range v.inputs {
				if names[input] == "" {
					define(input, fmt.Sprintf("*wordAt(%s)", goAddress(input.address)))
				}
				in = append(in, names[input])
			}
			if v.op == opStore {
				fmt.Fprintf(&out, "*wordAt(%s) = %s\n", goAddress(v.address), in[0])
			} else {
				define(v, goExpression(v, in))
			}
		}
		out.WriteString("}\n}\n\n")
	}
	return out.String()
}

func goAddress(a address) string {
	if a.cursor.moves() {
		return fmt.Sprintf("p%d, i%+d", a.cursor, a.offset)
	}
	return fmt.Sprintf("p%d, %d", a.cursor, a.offset)
}

func goExpression(v *value, in []string) string {
	switch v.op {
	case opAnd:
		return in[0] + " & " + in[1]
	case opAndNot:
		return in[0] + " &^ " + in[1]
	case opOr:
		return in[0] + " | " + in[1]
	case opXor:
		return in[0] + " ^ " + in[1]
	case opShiftLeft:
		return fmt.Sprintf("%s << %d", in[0], v.constant)
	case opShiftRight:
		return fmt.Sprintf("%s >> %d", in[0], v.constant)
	case opAddCount:
		return fmt.Sprintf("%s + uint64(bits.OnesCount64(%s))", in[0], in[1])
	}
	log.Fatalf("Go has no operation %d", v.op)
	return ""
}

package codegen

import (
	"fmt"
	"strings"
)

// portableSource translates the loops to Go, with a uint64 for a vector.
func portableSource() string {
	var out strings.Builder
	out.WriteString("import \"math/bits\"\n\n")
	for _, loop := range builtInLoops(Portable) {
		(&plainGo{out: &out, body: loop, names: map[*value]string{}, pointers: map[cursor]bool{}}).function()
	}
	return out.String()
}

// plainGo translates one loop.
type plainGo struct {
	out      *strings.Builder
	body     *body
	names    map[*value]string
	pointers map[cursor]bool // those that the code has used
	code     strings.Builder
}

func (g *plainGo) function() {
	fmt.Fprintf(g.out, "func %s%s {\n", g.body.symbol(), signature)
	defer g.out.WriteString("}\n\n")
	for i, v := range g.body.steps {
		if i == g.body.prologue {
			g.code.WriteString(g.loopHeader())
		}
		g.translate(v)
	}
	for _, c := range g.body.cursors {
		if g.pointers[c] {
			fmt.Fprintf(g.out, "p%d := at[%[1]d]\n", c)
		}
	}
	fmt.Fprintf(g.out, "i := 0\n%s}\n", &g.code)
}

// loopHeader makes i count bytes if all cursors move alike, and otherwise turns.
func (g *plainGo) loopHeader() string {
	if g.body.strides == nil {
		return "for ; vectors > 0; i, vectors = i+step, vectors-1 {\n"
	}
	return "for ; i < vectors; i++ {\n"
}

func (g *plainGo) translate(v *value) {
	var in []string
	for _, input := range v.inputs {
		if g.names[input] == "" {
			g.define(input, inByteOrder(input.address, g.memory(input.address)))
		}
		in = append(in, g.names[input])
	}
	switch v.op {
	case opPrefetch: // Go has no way to say it
	case opStore, opStoreSegment:
		fmt.Fprintf(&g.code, "%s = %s\n", g.memory(v.address), inByteOrder(v.address, in[0]))
	case opUpdate:
		fmt.Fprintf(&g.code, "%s = %s\n", in[0], in[1])
	default:
		g.define(v, goExpression(v, in))
	}
}

func (g *plainGo) define(v *value, expression string) {
	g.names[v] = fmt.Sprintf("v%d", len(g.names))
	fmt.Fprintf(&g.code, "%s := %s\n", g.names[v], expression)
}

func (g *plainGo) memory(a address) string {
	g.pointers[a.cursor] = true
	offset := fmt.Sprint(a.offset)
	if stride := g.body.strides[a.cursor]; stride != 0 {
		offset = fmt.Sprintf("%d*i%+d", stride, a.offset)
	} else if a.cursor.moves() && g.body.strides == nil {
		offset = fmt.Sprintf("i%+d", a.offset)
	} else if a.cursor.moves() {
		offset = fmt.Sprintf("step*i%+d", a.offset)
	}
	if a.indexed {
		g.pointers[lanes] = true
		offset += fmt.Sprintf("+entryAt(p%d, %d)", lanes, a.lane)
	}
	return fmt.Sprintf("*wordAt(p%d, %s)", a.cursor, offset)
}

func inByteOrder(a address, word string) string {
	if a.plain {
		return "littleEndian(" + word + ")"
	}
	return word
}

func goExpression(v *value, in []string) string {
	const low32, bothLanes = 1<<32 - 1, 1<<32 + 1
	switch v.op {
	case opCarry:
		return in[0]
	case opAnd:
		return in[0] + " & " + in[1]
	case opAndNot:
		return in[0] + " &^ " + in[1]
	case opOr:
		return in[0] + " | " + in[1]
	case opXor:
		return in[0] + " ^ " + in[1]
	case opAdd:
		return in[0] + " + " + in[1]
	case opShiftLeft:
		return fmt.Sprintf("%s << %d", in[0], v.constant)
	case opShiftRight:
		return fmt.Sprintf("%s >> %d", in[0], v.constant)
	case opShiftLeft32:
		return fmt.Sprintf("%s << %d & %#x", in[0], v.constant, uint64(low32)<<v.constant&low32*bothLanes)
	case opShiftRight32:
		return fmt.Sprintf("%s >> %d & %#x", in[0], v.constant, uint64(low32)>>v.constant*bothLanes)
	case opZip32:
		return fmt.Sprintf([...]string{"%s & %#[3]x | %[2]s << 32", "%s >> 32 | %s &^ %#x"}[v.constant], in[0], in[1], uint64(low32))
	case opAddCount:
		return fmt.Sprintf("%s + uint64(bits.OnesCount64(%s))", in[0], in[1])
	}
	panic(fmt.Sprint("codegen: Go has no operation ", v.op))
}

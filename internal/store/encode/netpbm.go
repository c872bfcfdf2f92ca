package encode

import "fmt"

func encodePBM(out *output) {
	fmt.Fprintf(out, "P4\n%d %d\n", out.width, out.height)
	for _, piece := range out.pieces() {
		out.Write(piece)
	}
}

func encodePGM(out *output) {
	fmt.Fprintf(out, "P5\n%d %d\n255\n", out.width, out.height)
	out.spellRows("\x00", "\xff", "", "")
}

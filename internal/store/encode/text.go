package encode

import "strconv"

func encodeCells(out *output) { out.spellRows(".", "O", "", "\n") }

func encodeStars(out *output) { out.spellRows(" ", "*", "", "\n") }

func encodeMatrix(out *output) { out.spellRows("0", "1", " ", "\n") }

func encodeCSV(out *output) { out.spellRows("0", "1", ",", "\n") }

func encodeLife106(out *output) {
	out.WriteString("#Life 1.06\n")
	var rest, line []byte
	y := -1
	for start, length := range out.runs() {
		if start.Y != y {
			y = start.Y
			rest = append(strconv.AppendInt(append(rest[:0], ' '), int64(out.corner.Y+y), 10), '\n')
		}
		for x := start.X; x < start.X+length; x++ {
			line = append(strconv.AppendInt(line[:0], int64(out.corner.X+x), 10), rest...)
			out.Write(line)
		}
	}
}

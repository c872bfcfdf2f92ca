package sweep

import (
	"bytes"
	"encoding/binary"
	"strconv"

	"github.com/lifebatch/lifebatch/internal/base/units"
)

const header = "width,height,soup,seed,generation,population,density,settled_at,period\n"

// A Class is the soups of one size and starting density.
type Class struct {
	Size    units.Size
	Density float64
}

// A Soup is one member of a class.
type Soup struct {
	Class
	Seed uint64
}

// An Outcome is how a soup ended.
type Outcome struct {
	Generation int64 `json:"generation"` // where it settled, if it did
	Population int64 `json:"population"`
	Period     int64 `json:"period"` // 0 if it did not settle

	// Objects is the census if one was taken, as in "xs4_33:2 unsettled:0 edge_dependent:0".
	Objects string `json:"objects,omitempty"`
}

// A result is the outcome of the soup with that index.
type result struct {
	Index int64 `json:"index"`
	Outcome
}

// appendKey appends the start of a soup's row: the columns that the plan decides.
func appendKey(line []byte, soup Soup) []byte {
	line = append(strconv.AppendInt(line, int64(soup.Size.Width), 10), ',')
	line = append(strconv.AppendInt(line, int64(soup.Size.Height), 10), ',')
	line = append(strconv.AppendFloat(line, soup.Density, 'f', -1, 64), ',')
	return append(strconv.AppendUint(line, soup.Seed, 10), ',')
}

func appendRow(line []byte, soup Soup, outcome Outcome) []byte {
	line = appendKey(line, soup)
	line = append(strconv.AppendInt(line, outcome.Generation, 10), ',')
	line = append(strconv.AppendInt(line, outcome.Population, 10), ',')
	line = append(strconv.AppendFloat(line, float64(outcome.Population)/area(soup.Size), 'f', -1, 64), ',')
	if outcome.Period == 0 {
		return append(line, ",\n"...)
	}
	line = append(strconv.AppendInt(line, outcome.Generation, 10), ',')
	return append(strconv.AppendInt(line, outcome.Period, 10), '\n')
}

// parseRow reads a line only if appendRow could have written it for that soup.
func parseRow(line []byte, soup Soup) (outcome Outcome, ok bool) {
	fields := bytes.Split(bytes.TrimSuffix(line, []byte("\n")), []byte(","))
	if len(fields) != 9 {
		return Outcome{}, false
	}
	number := func(column int) int64 {
		// A field that is no number gives a row that differs from the line.
		value, _ := strconv.ParseInt(string(fields[column]), 10, 64)
		return max(value, 0)
	}
	outcome = Outcome{Generation: number(4), Population: number(5), Period: number(8)}
	return outcome, bytes.Equal(line, appendRow(make([]byte, 0, len(line)), soup, outcome))
}

func (r *result) fields() [4]*int64 {
	return [...]*int64{&r.Index, &r.Generation, &r.Population, &r.Period}
}

// encodeResults makes a message for other ranks.
func encodeResults(results []result) (message []byte) {
	for i := range results {
		for _, field := range results[i].fields() {
			message = binary.AppendVarint(message, *field)
		}
		message = append(append(message, results[i].Objects...), '\n')
	}
	return message
}

func appendDecoded(results []result, message []byte) []result {
	for len(message) > 0 {
		results = append(results, result{})
		for _, field := range results[len(results)-1].fields() {
			value, size := binary.Varint(message)
			*field, message = value, message[size:]
		}
		objects, rest, _ := bytes.Cut(message, []byte("\n"))
		results[len(results)-1].Objects, message = string(objects), rest
	}
	return results
}

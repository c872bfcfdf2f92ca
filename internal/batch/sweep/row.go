package sweep

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/tile"
)

const header = "width,height,soup,seed,generation,population,density,settled_at,period\n"

// header puts the listed columns last, so that the first nine keep their places.
func (o *order) header() string {
	return strings.Join(append([]string{strings.TrimSpace(header)}, o.ListedColumns()...), ",") + "\n"
}

// A Class is what the soups of one group share: all but their seeds.
type Class struct {
	Size    units.Size
	Density float64

	// These point into the plan's lists, and are nil where it has none.
	Rule              *tile.Rule
	UpdateRate, Noise *float64
}

// Listed returns the values of [Plan.ListedColumns].
func (c Class) Listed() (fields []string) {
	if c.Rule != nil {
		fields = append(fields, c.Rule.String())
	}
	for _, probability := range [...]*float64{c.UpdateRate, c.Noise} {
		if probability != nil {
			fields = append(fields, strconv.FormatFloat(*probability, 'f', -1, 64))
		}
	}
	return fields
}

// fields returns the width, the height and the starting density.
func (c Class) fields() []string {
	return []string{strconv.Itoa(c.Size.Width), strconv.Itoa(c.Size.Height), strconv.FormatFloat(c.Density, 'f', -1, 64)}
}

// A Soup is one member of a class.
type Soup struct {
	Class
	Seed uint64
}

// chance draws on the soup's seed, as a single run's does.
func (s Soup) chance() (chance.Chance, error) {
	return chance.New(*cmp.Or(s.UpdateRate, new(1.0)), *cmp.Or(s.Noise, new(0.0)), s.Seed)
}

// An Outcome is how a soup ended.
type Outcome struct {
	Generation int64 `json:"generation"` // where it settled, if it did
	Population int64 `json:"population"`
	Period     int64 `json:"period"` // 0 if it did not settle

	// Objects is the census if one was taken, as in "xs4_33:2 unsettled:0 edge_dependent:0".
	Objects string `json:"objects,omitempty"`

	// History is there if statistics are wanted.
	History history `json:"history,omitempty"`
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
		line = append(line, ',')
	} else {
		line = append(strconv.AppendInt(line, outcome.Generation, 10), ',')
		line = strconv.AppendInt(line, outcome.Period, 10)
	}
	for _, field := range soup.Listed() {
		line = append(append(line, ','), field...)
	}
	return append(line, '\n')
}

// parseRow reads a line only if appendRow could have written it for that soup.
func parseRow(line []byte, soup Soup) (outcome Outcome, ok bool) {
	fields := bytes.Split(bytes.TrimSuffix(line, []byte("\n")), []byte(","))
	if len(fields) < 9 {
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

func (r *result) texts() [2]*string { return [...]*string{&r.Objects, (*string)(&r.History)} }

// encodeResults makes a message for other ranks.
func encodeResults(results []result) (message []byte) {
	for i := range results {
		for _, field := range results[i].fields() {
			message = binary.AppendVarint(message, *field)
		}
		for _, text := range results[i].texts() {
			message = append(binary.AppendUvarint(message, uint64(len(*text))), *text...)
		}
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
		for _, text := range results[len(results)-1].texts() {
			length, size := binary.Uvarint(message)
			*text, message = string(message[size:][:length]), message[size:][length:]
		}
	}
	return results
}

package rule

import (
	"encoding/base64"
	"fmt"
	"strings"
)

// A MAP rule is its table in base 64, the first neighbourhood in the first digit's
// top bit. On a smaller lattice, the cells that are no neighbours are left out
// of each neighbourhood's number.

const (
	mapPrefix    = "MAP"
	base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
)

// A cellOrder lists the cells that make up a neighbourhood's number, from the top bit.
type cellOrder []Neighbourhood

var (
	mapOrders = [...]cellOrder{
		moore: {NorthWest, North, NorthEast, West, Centre, East, SouthWest, South, SouthEast},
		// QuickLife and HashLife take the rows of this lattice alone from the bottom up.
		hexagonal:  {South, SouthEast, West, Centre, East, NorthWest, North},
		vonNeumann: {North, West, Centre, East, South},
	}
	// Golly's algorithm for History and Super takes them from the top down.
	markedHexagonalOrder = cellOrder{NorthWest, North, West, Centre, East, South, SouthEast}
)

// tableBytes returns the size of a packed table.
func (o cellOrder) tableBytes() int { return 1 << len(o) / 8 }

// bit returns where a neighbourhood lies in a packed table.
func (o cellOrder) bit(n Neighbourhood) (index int, mask byte) {
	number := 0
	for _, cell := range o {
		if number <<= 1; n&cell != 0 {
			number |= 1
		}
	}
	return number / 8, 0x80 >> (number % 8)
}

func (o cellOrder) pack(table Table) []byte {
	packed := make([]byte, o.tableBytes())
	for n := range Neighbourhood(Neighbourhoods) {
		if index, mask := o.bit(n); table.Next(n) {
			packed[index] |= mask
		}
	}
	return packed
}

func (o cellOrder) unpack(packed []byte) Table {
	return TableOf(func(n Neighbourhood) bool {
		index, mask := o.bit(n)
		return packed[index]&mask != 0
	})
}

// parseMap reads what follows the prefix.
func parseMap(digits string) (Rule, error) {
	digits = strings.TrimSuffix(digits, "==")
	for i, digit := range digits {
		if !strings.ContainsRune(base64Digits, digit) {
			return Rule{}, fmt.Errorf("%q, character %d after MAP, is no base-64 digit", digit, i+1)
		}
	}
	for l, order := range mapOrders {
		if len(digits) != base64.RawStdEncoding.EncodedLen(order.tableBytes()) {
			continue
		}
		packed, err := base64.RawStdEncoding.DecodeString(digits)
		if err != nil {
			return Rule{}, err
		}
		return Rule{table: order.unpack(packed), lattice: lattice(l), mapped: true}, nil
	}
	return Rule{}, fmt.Errorf("MAP is followed by %d base-64 digits; it needs 86, or 22 for a hexagonal rule, or 6 for a von Neumann rule", len(digits))
}

func (r Rule) mapNotation() string {
	return mapPrefix + base64.RawStdEncoding.EncodeToString(mapOrders[r.lattice].pack(r.table))
}

// asMarked returns what a rule's notation means before History or Super.
func (r Rule) asMarked() Rule {
	if r.mapped && r.lattice == hexagonal {
		r.table = markedHexagonalOrder.unpack(mapOrders[hexagonal].pack(r.table))
	}
	return r
}

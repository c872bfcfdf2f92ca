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

// mapBytes returns the size of a lattice's table.
func (l lattice) mapBytes() int { return 2 << l.size() / 8 }

// mapBit returns where a neighbourhood lies in a lattice's table.
func (l lattice) mapBit(n Neighbourhood) (index int, mask byte) {
	number := 0
	for cell := NorthWest; cell != 0; cell >>= 1 {
		if cell&(lattices[l].neighbours|Centre) == 0 {
			continue
		}
		if number <<= 1; n&cell != 0 {
			number |= 1
		}
	}
	return number / 8, 0x80 >> (number % 8)
}

// parseMap reads what follows the prefix.
func parseMap(digits string) (Rule, error) {
	digits = strings.TrimSuffix(digits, "==")
	for i, digit := range digits {
		if !strings.ContainsRune(base64Digits, digit) {
			return Rule{}, fmt.Errorf("%q, character %d after MAP, is no base-64 digit", digit, i+1)
		}
	}
	for l := range lattice(len(lattices)) {
		if len(digits) != base64.RawStdEncoding.EncodedLen(l.mapBytes()) {
			continue
		}
		packed, err := base64.RawStdEncoding.DecodeString(digits)
		if err != nil {
			return Rule{}, err
		}
		return Rule{lattice: l, mapped: true, table: TableOf(func(n Neighbourhood) bool {
			index, mask := l.mapBit(n)
			return packed[index]&mask != 0
		})}, nil
	}
	return Rule{}, fmt.Errorf("MAP is followed by %d base-64 digits; it needs 86, or 22 for a hexagonal rule, or 6 for a von Neumann rule", len(digits))
}

func (r Rule) mapNotation() string {
	packed := make([]byte, r.lattice.mapBytes())
	for n := range Neighbourhood(Neighbourhoods) {
		if index, mask := r.lattice.mapBit(n); r.table.Next(n) {
			packed[index] |= mask
		}
	}
	return mapPrefix + base64.RawStdEncoding.EncodeToString(packed)
}

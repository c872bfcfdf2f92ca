package matfile

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
)

// lowBits has the lowest bit of every byte.
const lowBits = 0x0101010101010101

// values reads an element's numbers as cells. They are compared as they are stored,
// so none needs converting.
type values struct {
	*stream
	itemSize          int
	count             int64  // of those not yet read
	one, negativeZero uint64 // as item gives them
}

func (s *stream) values(t tag) (*values, error) {
	size := itemSizes[t.kind]
	if size == 0 || t.size%int64(size) != 0 {
		return nil, damaged("a matrix has %d bytes of type %d for its values", t.size, t.kind)
	}
	v := &values{stream: s, itemSize: size, count: t.size / int64(size), one: 1}
	switch t.kind {
	case typeSingle:
		v.one, v.negativeZero = uint64(math.Float32bits(1)), 1<<31
	case typeDouble:
		v.one, v.negativeZero = math.Float64bits(1), 1<<63
	}
	if s.order == binary.BigEndian {
		v.one, v.negativeZero = bits.ReverseBytes64(v.one)>>(64-8*size), bits.ReverseBytes64(v.negativeZero)>>(64-8*size)
	}
	return v, nil
}

// next reads up to 64 values. Each has a bit in alive if it is 1, and in wrong if it is
// neither 0 nor 1.
func (v *values) next(n int) (alive, wrong uint64, err error) {
	if v.count -= int64(n); v.count < 0 {
		return 0, 0, damaged("a matrix has too few values")
	}
	data, err := v.take(n * v.itemSize)
	if err != nil {
		return 0, 0, err
	}
	i := 0
	// Bytes, the commonest items, go eight at a time. The product moves each to its
	// place in the top byte, and no two collide.
	for ; v.itemSize == 1 && i+8 <= n && binary.LittleEndian.Uint64(data[i:])&^lowBits == 0; i += 8 {
		alive |= binary.LittleEndian.Uint64(data[i:]) * 0x0102040810204080 >> 56 << i
	}
	for ; i < n; i++ {
		value, cell := item(data[i*v.itemSize:], v.itemSize), uint64(0)
		if value == v.one {
			cell = 1
		}
		if value != v.one*cell && value != v.negativeZero {
			wrong |= 1 << (i & 63)
		}
		alive |= cell << (i & 63)
	}
	return alive, wrong, nil
}

// item joins the first few bytes, taking the first as the lowest.
func item(data []byte, size int) uint64 {
	switch size {
	case 8:
		return binary.LittleEndian.Uint64(data)
	case 4:
		return uint64(binary.LittleEndian.Uint32(data))
	case 2:
		return uint64(binary.LittleEndian.Uint16(data))
	}
	return uint64(data[0])
}

// wrongValue counts from 1, as MATLAB does.
func (v Variable) wrongValue(x, y int) error {
	return Error(fmt.Sprintf("in %v, the value at (%d, %d) is neither 0 nor 1; to make all but 0 alive, save A ~= 0", v, y+1, x+1))
}

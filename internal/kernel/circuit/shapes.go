package circuit

// shapeCircuits reduce the 256 sets of neighbours to little more than their 51 shapes.
// Simulated annealing found them, from a circuit that counts edges and corners and
// how they touch, so no one gate has a meaning. A gate is its truth table and then
// its inputs, which count the neighbours first and then the gates.
var shapeCircuits = [...]struct {
	gates   [][]uint8
	outputs []uint8
}{
	TwoInputs: {
		[][]uint8{
			{X & Y, 0, 4}, {X ^ Y, 3, 1}, {X & Y, 2, 7}, {X | Y, 5, 7}, {X & Y, 7, 3}, {X ^ Y, 0, 2},
			{X ^ Y, 13, 9}, {X & Y, 5, 1}, {X & Y, 5, 0}, {X ^ Y, 15, 10}, {X & Y, 1, 3}, {X & Y, 1, 6},
			{X | Y, 14, 9}, {X ^ Y, 19, 8}, {X ^ Y, 12, 16}, {X | Y, 4, 6}, {X & Y, 4, 3}, {X ^ Y, 5, 7},
			{X ^ Y, 21, 22}, {X & Y, 6, 4}, {Y &^ X, 17, 6}, {X & Y, 2, 6}, {X ^ Y, 29, 24}, {X ^ Y, 26, 30},
			{Y &^ X, 22, 4}, {X ^ Y, 25, 28}, {X &^ Y, 2, 13}, {X &^ Y, 5, 25}, {X | Y, 26, 14}, {X & Y, 23, 11},
			{X ^ Y, 31, 17}, {X ^ Y, 32, 33}, {X | Y, 34, 36}, {X | Y, 27, 35}, {X ^ Y, 34, 18}, {X | Y, 42, 40},
			{X &^ Y, 43, 38},
		},
		[]uint8{44, 42, 20, 14, 39, 37, 38, 41},
	},
	ThreeInputs: {
		[][]uint8{
			{X & Y, 5, 0}, {X ^ Y, 5, 7}, {0x60, 1, 5, 6}, {X & Y, 0, 4}, {0x96, 9, 4, 6}, {0x78, 8, 2, 6},
			{0x6A, 3, 7, 13}, {X ^ Y, 1, 3}, {0x78, 11, 2, 7}, {X & Y, 6, 4}, {0xBE, 2, 0, 15}, {0xDE, 18, 12, 9},
			{0x9C, 5, 17, 9}, {0x6A, 4, 3, 10}, {0xD6, 0, 2, 15}, {0x6A, 1, 6, 14}, {0xE4, 14, 16, 1}, {0x5C, 23, 17, 12},
			{0x96, 14, 21, 16}, {0xE2, 0, 22, 24}, {0x54, 25, 20, 26}, {0xE8, 3, 27, 1},
		},
		[]uint8{18, 20, 26, 19, 12, 22, 29, 28},
	},
}

package kernel

// A Layer is a view of one layer's plain rows, for callers that gather single
// words rather than strips.
type Layer struct{ Even, Odd []byte }

// Plain copies of the cells lie in the unused parts of each array, so a board
// that has them may hold at most a quarter of [MostRows].
const (
	givenAt  = workSize + 20<<10 + 512
	peekedAt = workSize + 40<<10 + 1024
)

// Given returns a layer to fill before [Board.LoadLayers]. Steps leave it as it is.
func (b *Board) Given(layer int) Layer { return b.layerAt(givenAt, layer) }

// LoadLayers makes the board ready to step, once its layers are filled.
func (b *Board) LoadLayers() { b.convert(b.toPlanes, atTarget, givenAt) }

// Peek copies the cells back into plain rows, and leaves the board fit to step.
func (b *Board) Peek() { b.convert(b.toLayers, atSource, peekedAt) }

// Peeked returns a layer as it was at the last Peek.
func (b *Board) Peeked(layer int) Layer { return b.layerAt(peekedAt, layer) }

func (b *Board) layerAt(origin, layer int) Layer {
	start := origin + layer*planeStride
	return Layer{b.memory[start:][:b.length()], b.memory[start+Layers*planeStride:][:b.length()]}
}

// convert runs a loop between the planes and the layers that start at an offset.
func (b *Board) convert(move loop, planes, layers int) {
	for _, parity := range [...]int{0, Layers * planeStride} {
		b.at[planes] = &b.memory[b.origin+parity]
		for layer := range Layers {
			b.at[atFirstLayer+layer] = &b.memory[layers+parity+layer*planeStride]
		}
		move(&b.at, b.vectorsIn(b.length()), b.vectorSize, 0)
	}
}

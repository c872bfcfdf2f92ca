package kernel

// A Layer is a view of one layer's plain rows, for callers that gather single
// words rather than strips.
type Layer struct{ Even, Odd []byte }

// Layer returns a layer to fill before [Board.LoadLayers].
func (b *Board) Layer(layer int) Layer { return b.layerAt(b.origin, layer) }

// LoadLayers makes the board ready to step, once its layers are filled.
func (b *Board) LoadLayers() { b.convert(b.toPlanes, atTarget, b.origin) }

// peekDistance puts the copy that Peek makes in the unused half of each array.
const peekDistance = 32<<10 + 1024

// Peek copies the cells back into plain rows, for [Board.Peeked], and leaves
// the board fit to step. It may hold at most a quarter of [MostRows].
func (b *Board) Peek() { b.convert(b.toLayers, atSource, b.origin+peekDistance) }

// Peeked returns a layer as it was at the last Peek, if no step has followed.
func (b *Board) Peeked(layer int) Layer { return b.layerAt(b.origin+peekDistance, layer) }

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

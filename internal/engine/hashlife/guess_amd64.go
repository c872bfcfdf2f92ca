//go:build !purego && !race

package hashlife

import "golang.org/x/sys/cpu"

// guessNodes is [guessNodesInGo] in half the instructions. There must be a key.
func guessNodes(t *table[node], keys []key, ids []id, p *probe) (wrong int) {
	if !cpu.X86.HasAVX2 {
		return guessNodesInGo(t, keys, ids, p)
	}
	return guessNodesAVX2(&t.Items[0], t.slots.Items, t.places, keys, &ids[:len(keys)][0], p)
}

//go:noescape
func guessNodesAVX2(nodes *node, slots []uint32, places uint32, keys []key, ids *id, p *probe) (wrong int)

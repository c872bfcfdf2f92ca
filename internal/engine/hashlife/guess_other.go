//go:build !amd64 || purego || race

package hashlife

func guessNodes(t *table[node], keys []key, ids []id, p *probe) (wrong int) {
	return guessNodesInGo(t, keys, ids, p)
}

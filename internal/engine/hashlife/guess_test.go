package hashlife

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/reference/planetest"
)

func TestEveryWayOfGuessingAgrees(t *testing.T) {
	e := closing(t)(New(t.Context(), planetest.Soup(plane.Rect{Width: 300, Height: 300}, 0.4, 1, rule.Life), Options{Workers: 1}))
	run(t, e, 1000)
	random := rand.New(rand.NewPCG(1, 4))
	for length := 1; length <= probeSize; length++ {
		keys := make([]key, length)
		for i := range keys {
			keys[i] = e.nodes.Items[random.IntN(e.used().nodes)].key()
			keys[i].south += uint64(random.IntN(4) / 3)
		}
		var got, want probe
		gotIDs, wantIDs := make([]id, length), make([]id, length)
		gotWrong := got.wrong[:guessNodes(&e.nodes, keys, gotIDs, &got)]
		wantWrong := want.wrong[:guessNodesInGo(&e.nodes, keys, wantIDs, &want)]
		if !slices.Equal(gotIDs, wantIDs) || !slices.Equal(gotWrong, wantWrong) || got.homes != want.homes || got.tags != want.tags {
			t.Fatalf("%d keys: got %v with %v wrong, want %v with %v", length, gotIDs, gotWrong, wantIDs, wantWrong)
		}
		if length > 100 && len(gotWrong) > length/2 {
			t.Errorf("%d of %d guesses are wrong, though three in four keys are there", len(gotWrong), length)
		}
	}
}

package hashlife

import (
	"context"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/reference/planetest"
)

func TestARecorderHearsEachPopulationOnceHoweverItIsInterrupted(t *testing.T) {
	for seed := range trials(12) {
		random := rand.New(rand.NewPCG(seed, 4))
		start := planetest.Soup(plane.Rect{Width: 60, Height: 60}, 0.4, seed, planetest.RandomRule(random))
		start.Generation = random.Int64N(1000)
		want, populations := planetest.Step(start, 130)
		e, recorder := closing(t)(New(t.Context(), start, randomOptions(random))), &planetest.Recorder{Every: 1 + random.Int64N(30)}
		for wait := time.Microsecond; e.Generation() < want.Generation; wait += time.Microsecond {
			before := e.Generation()
			ctx, cancel := context.WithTimeout(t.Context(), wait)
			if err := e.AdvanceCounting(ctx, want.Generation, time.Second, recorder); err != nil && err != ctx.Err() {
				t.Fatal(err)
			}
			if cancel(); e.Generation() < before {
				t.Fatalf("seed %d: went back from generation %d to %d", seed, before, e.Generation())
			}
		}
		checkPlane(t, e, want)
		if !recorder.Matches(start.Generation, populations) {
			t.Errorf("seed %d: the recorder has %v at %v", seed, recorder.Populations, recorder.Generations)
		}
	}
}

func TestARecorderGoesOnFromRoundGenerations(t *testing.T) {
	e := closing(t)(New(t.Context(), planetest.Drawn(planetest.Acorn, origin), Options{}))
	if err := e.AdvanceCounting(t.Context(), 5500, time.Hour, &planetest.Recorder{Every: 1000}); err != nil || e.aligned.generation != 4096 {
		t.Errorf("the count at 5000 came from generation %d, with the error %v", e.aligned.generation, err)
	}
}

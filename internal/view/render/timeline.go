package render

import (
	"iter"
	"math"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/integer"
)

const (
	defaultSteps = 100    // from frame to frame, if no end is given
	autoSteps    = 200    // the most, if only the stride is not given
	maxSteps     = 10_000 // the most that can be asked for
)

// A Timeline has a frame at generation From, at each Every after it, and at To.
type Timeline struct{ From, To, Every int64 }

// Still returns the timeline of a single frame: at generation to or, if that
// is nil, at now, the generation of the input.
func Still(now int64, to *int64) (Timeline, error) {
	if to == nil {
		to = &now
	}
	return Timeline{*to, *to, 1}, checkAhead("--to", *to, now)
}

// Animation completes a timeline for an input at generation now. What was not
// given is nil, or 0 for every.
func Animation(now int64, from, to *int64, every int64) (Timeline, error) {
	line := Timeline{From: now, Every: max(every, 1)}
	if from != nil {
		line.From = *from
	}
	if err := checkAhead("--from", line.From, now); err != nil {
		return Timeline{}, err
	}
	if to == nil {
		line.To = line.From + min(defaultSteps, (math.MaxInt64-line.From)/line.Every)*line.Every
		return line, nil
	}
	line.To = *to
	if err := checkAhead("--to", line.To, now); err != nil {
		return Timeline{}, err
	}
	if line.To < line.From {
		return Timeline{}, exit.Inputf("--to %d is before --from %d", line.To, line.From)
	}
	span := line.To - line.From
	if every == 0 {
		line.Every = max(integer.CeilDiv(span, autoSteps), 1)
	}
	if least := integer.CeilDiv(span, maxSteps); line.Every < least {
		return Timeline{}, exit.Inputf("%d generations make too many frames for a GIF; use --every %d or more", span, least)
	}
	return line, nil
}

func checkAhead(flag string, generation, now int64) error {
	if generation < now {
		return exit.Inputf("%s %d is in the past: the input is at generation %d", flag, generation, now)
	}
	return nil
}

func (t Timeline) frames() int64 { return integer.CeilDiv(t.To-t.From, t.Every) + 1 }

func (t Timeline) generations() iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for generation := t.From; yield(generation) && generation < t.To; {
			generation += min(t.Every, t.To-generation)
		}
	}
}

package watch

import (
	"math"
	"time"
)

// The frames a second that can be asked for, and the default.
const (
	MinFPS     = 0.01
	MaxFPS     = 1000
	DefaultFPS = 10
)

// A pace is how fast the generations go by.
type pace struct {
	fps   float64
	every int64 // generations from one frame to the next
}

func (p pace) interval() time.Duration { return time.Duration(float64(time.Second) / p.fps) }

// faster doubles the speed. Beyond what a screen can show, it skips generations.
func (p *pace) faster() {
	const screenFPS = 60
	if p.fps*2 <= screenFPS {
		p.fps *= 2
	} else if p.every <= math.MaxInt64/2 {
		p.every *= 2
	}
}

// slower undoes faster.
func (p *pace) slower() {
	if p.every > 1 {
		p.every /= 2
	} else if p.fps >= 1 {
		p.fps /= 2
	}
}

// after returns the generation of the frame after this one.
func (p pace) after(generation, last int64) int64 { return generation + min(p.every, last-generation) }

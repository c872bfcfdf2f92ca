package universe

import (
	"cmp"
	"fmt"
	"runtime"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/engine"
	"github.com/lifebatch/lifebatch/internal/engine/hashlife"
	"github.com/lifebatch/lifebatch/internal/engine/tiles"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// ErrOption is matched by the error for options, a rule or a target that cannot be used.
var ErrOption = engine.ErrOption

// An Engine is a way of stepping, by its name on the command line.
type Engine string

const (
	Auto     Engine = "auto"     // either of the others, by what it measures
	Dense    Engine = "dense"    // tiles, which suit chaos
	Hashlife Engine = "hashlife" // which suits regular patterns
)

// Options change the speed, and never the cells. The zero value suits most runs.
type Options struct {
	Engine   Engine   // by default Auto
	Workers  int      // the most that step at once; by default GOMAXPROCS
	Kernel   string   // as for [kernel.Choose]
	Memory   int64    // the most bytes that the engines hold; by default half of what the process may use
	Recorder Recorder // or nil
}

// A Recorder takes the population as a run goes on. It costs far less than stopping
// the run to count. Its methods must not call the universe's, except Status.
//
// Next(after) returns the first generation after that one whose population is wanted,
// or a negative number. Record receives each in order, and its error ends the run.
type Recorder = tiles.Recorder

// complete checks the options, fills in the defaults, and returns the kernel that they name.
func (o *Options) complete(r rule.Rule) (*kernel.Kernel, error) {
	o.Engine = cmp.Or(o.Engine, Auto)
	k, err := kernel.Choose(o.Kernel)
	switch {
	case err != nil:
	case o.Engine != Auto && o.Engine != Dense && o.Engine != Hashlife:
		err = fmt.Errorf("unknown engine %q: choose auto, dense or hashlife", o.Engine)
	case r.HasB0():
		err = fmt.Errorf("the rule %v has B0, which would fill the infinite plane; give the grid a --size, and leave out --plane", r)
	case o.Workers < 0:
		err = fmt.Errorf("%d workers: give a positive number, or 0 for the default", o.Workers)
	case o.Memory != 0 && o.Memory < hashlife.LeastMemory:
		err = fmt.Errorf("%d bytes of memory: allow at least 64 KiB", o.Memory)
	default:
		o.Workers = cmp.Or(o.Workers, runtime.GOMAXPROCS(0))
		o.Memory = memory.ForEngine(o.Memory)
		return k, k.Check()
	}
	return nil, exit.Input(exit.Mark(ErrOption, err))
}

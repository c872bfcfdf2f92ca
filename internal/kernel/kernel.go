package kernel

//go:generate go run ./gen

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/lifebatch/lifebatch/internal/kernel/codegen"
	"github.com/lifebatch/lifebatch/internal/kernel/jit"
)

// cursors holds the pointers that a loop starts from.
type cursors = [cursorCount]*byte

// Assembly cannot be preempted, but no call of a loop covers more than one board.
type loop = codegen.Loop

// loops is what is built in for each instruction set. Package codegen describes them.
type loops struct {
	machine    *codegen.Machine
	vectorSize int
	narrower   *loops // for rows that are shorter than a vector

	life, totalistic    steps
	stepLifePrefetching loop // or nil
	stepMixedSoups      loop

	toPlanes, toLayers, joinLayers, count              loop
	copyLines, stepLines                               loop
	loadChunk, storeChunk, gatherBlocks, scatterBlocks loop
	startStreams, drawFirst, drawAnd, drawOr           loop
	takeMarked, flipMarked                             loop
	gatherLeaves, scatterLeaves                        loop
}

// A Kernel is the code for one instruction set.
type Kernel struct {
	name string
	loops
	checked      func() error
	programCache programCache
	load         func(code []byte) (*jit.Code, error)
}

func newKernel(name string, loops loops) *Kernel {
	k := &Kernel{name: name, loops: loops, load: jit.Load}
	k.checked = sync.OnceValue(func() error { return k.checkAgainst(&Kernel{loops: loopsPortable}) })
	return k
}

// Name returns the name by which [Choose] knows the kernel.
func (k *Kernel) Name() string { return k.name }

// VectorSize returns how many bytes the kernel handles at once.
func (k *Kernel) VectorSize() int { return k.vectorSize }

var available = append(nativeKernels(), newKernel("portable", loopsPortable))

// Names lists the kernels that this CPU can run, the fastest first.
func Names() []string {
	var names []string
	for _, k := range available {
		names = append(names, k.name)
	}
	return names
}

// Choose returns a kernel by name, or the fastest for "" and "auto".
func Choose(name string) (*Kernel, error) {
	if name == "" || name == "auto" {
		return available[0], nil
	}
	if i := slices.Index(Names(), name); i >= 0 {
		return available[i], nil
	}
	problem := "there is no kernel %.40q"
	if slices.Contains([]string{"avx512", "avx2", "neon"}, name) {
		problem = "the kernel %q cannot run on this CPU, or in this build"
	}
	return nil, fmt.Errorf(problem+"; choose from auto, %s", name, strings.Join(Names(), ", "))
}

// wordAt is the portable loops' view of memory. Anything larger than this,
// encoding/binary included, is not inlined into functions as long as those.
func wordAt(base *byte, offset int) *uint64 {
	return (*uint64)(unsafe.Add(unsafe.Pointer(base), offset))
}

// entryAt reads the list of lanes for the portable loops.
func entryAt(list *byte, lane int) int { return int((*[2]uint32)(unsafe.Pointer(list))[lane]) }

// littleEndian converts a word of a plain row from the CPU's byte order, or to it.
func littleEndian(word uint64) uint64 {
	if cpu.IsBigEndian {
		return bits.ReverseBytes64(word)
	}
	return word
}

package codegen

import "slices"

// A registerFile hands out vector registers by number. When none is free it
// takes the one whose value is needed latest (Belady's rule), and spills that
// value to the work area unless it is in memory already.
type registerFile struct {
	holders []*value
	spilled []*value // by slot
	step    *value   // the one being translated, whose inputs must stay
	spill   func(register int, to address)
}

func newRegisterFile(m Machine, spill func(register int, to address)) *registerFile {
	return &registerFile{holders: make([]*value, m.registers), spilled: make([]*value, spillSlots), spill: spill}
}

// find returns the register that holds v, or -1.
func (f *registerFile) find(v *value) int { return slices.Index(f.holders, v) }

func (f *registerFile) take(v *value) int {
	free := f.find(nil)
	if free < 0 {
		free = f.evict()
	}
	f.holders[free] = v
	return free
}

func (f *registerFile) evict() int {
	victim := -1
	for register, v := range f.holders {
		evictable := v.op != opCarry && len(v.uses) > 0 && !slices.Contains(f.step.inputs, v)
		if evictable && (victim < 0 || v.uses[0] > f.holders[victim].uses[0]) {
			victim = register
		}
	}
	if v := f.holders[victim]; v.op != opLoad {
		// The step's own instruction comes after the spill, and may read a slot for the last time.
		free := slices.IndexFunc(f.spilled, func(v *value) bool { return v == nil || len(v.uses) == 0 && !slices.Contains(f.step.inputs, v) })
		f.spilled[free], v.op, v.address = v, opLoad, slot(slotSpills+free)
		f.spill(victim, v.address)
	}
	return victim
}

// dies reports whether the step is the last to read v, and so may overwrite it.
func (f *registerFile) dies(v *value) bool { return len(v.uses) == 1 && v.op != opCarry }

// used notes that the step has read its inputs, and frees the registers of those now dead.
func (f *registerFile) used() {
	for _, v := range f.step.inputs {
		if f.dies(v) {
			f.release(v)
		}
		v.uses = v.uses[1:]
	}
}

func (f *registerFile) release(v *value) {
	if register := f.find(v); register >= 0 {
		f.holders[register] = nil
	}
}

// result ends the step, and returns a register for what it makes.
func (f *registerFile) result() int {
	f.used()
	return f.take(f.step)
}

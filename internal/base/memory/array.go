package memory

import "unsafe"

// An Array is a slice of items that hold no pointers. On Linux a large one lies on
// huge pages outside Go's heap, where it grows without a copy and gives its memory
// back at once. So it must be released, and Items is valid only until it is resized.
type Array[T any] struct {
	Items  []T
	mapped []byte // or nil, if Items is on the heap
}

// Resize keeps the items that still fit. Any further ones are zero, if the array has
// never been longer.
func (a *Array[T]) Resize(length int) error {
	var item T
	size := length * int(unsafe.Sizeof(item))
	if a.mapped == nil && size < leastMapped {
		items := make([]T, length)
		copy(items, a.Items)
		a.Items = items
		return nil
	}
	mapped, err := remap(a.mapped, size)
	if err != nil {
		return err
	}
	items := unsafe.Slice((*T)(unsafe.Pointer(&mapped[0])), length)
	if a.mapped == nil {
		copy(items, a.Items)
	}
	a.Items, a.mapped = items, mapped
	return nil
}

// Release leaves the array empty.
func (a *Array[T]) Release() {
	if a.mapped != nil {
		unmap(a.mapped)
	}
	*a = Array[T]{}
}

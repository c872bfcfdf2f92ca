package memory

import "testing"

func TestAnArrayKeepsItsItems(t *testing.T) {
	var a Array[int32]
	defer a.Release()
	for _, length := range []int{10, 1000, 1 << 19, 5<<20 + 1, 700} {
		old := len(a.Items)
		if err := a.Resize(length); err != nil || len(a.Items) != length {
			t.Fatalf("resizing to %d gave %d items, %v", length, len(a.Items), err)
		}
		for i, item := range a.Items {
			if i < old && item != int32(i) || i >= old && item != 0 {
				t.Fatalf("from %d items to %d, item %d became %d", old, length, i, item)
			}
			a.Items[i] = int32(i)
		}
	}
}

package object

// Sets is a union-find structure over the numbers below its length.
type Sets []int32

// NewSets returns so many sets of one number each.
func NewSets(count int) Sets {
	s := make(Sets, count)
	for i := range s {
		s[i] = int32(i)
	}
	return s
}

// Find returns the least member of a number's set.
func (s Sets) Find(i int) int {
	for int(s[i]) != i {
		s[i] = s[s[i]]
		i = int(s[i])
	}
	return i
}

// Join makes one set of those of two numbers.
func (s Sets) Join(i, j int) {
	i, j = s.Find(i), s.Find(j)
	s[max(i, j)] = int32(min(i, j))
}

// partition sorts the cells of a shape by a label for each of their indices.
func partition(cells Shape, label func(index int) int) (parts []Shape) {
	places := map[int]int{}
	for i, c := range cells {
		place, known := places[label(i)]
		if !known {
			place, parts = len(parts), append(parts, nil)
			places[label(i)] = place
		}
		parts[place] = append(parts[place], c)
	}
	return parts
}

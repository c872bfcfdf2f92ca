package matfile

// sparseLists are the parts of a sparse matrix, each at its next item.
type sparseLists struct {
	rows, starts *stream
	values       *values
	room         int64 // the items of rows, which may be more than are used
}

// indexes reads the tag of a list of 32-bit numbers.
func (s *stream) indexes(least, most int64) (tag, error) {
	t, err := s.tag()
	if err == nil && (t.kind != typeInt32 && t.kind != typeUint32 || t.size%4 != 0 || t.size < 4*least || t.size > 4*most) {
		err = damaged("the indexes of a sparse matrix do not suit its dimensions")
	}
	return t, err
}

// seek takes a stream past some of the two lists of indexes, and reads the next tag.
func (v Variable) seek(s *stream, lists int) (t tag, err error) {
	for list := 0; list <= lists && err == nil; list++ {
		if err := s.skip(t.size + t.padding); err != nil {
			return t, err
		}
		switch starts := int64(v.Columns()) + 1; list {
		case 0:
			t, err = s.indexes(0, v.area())
		case 1:
			t, err = s.indexes(starts, starts)
		default:
			t, err = s.tag()
		}
	}
	return t, err
}

func (v Variable) openLists(rows, starts, values *stream) (l sparseLists, err error) {
	var tags [3]tag
	for i, s := range []*stream{rows, starts, values} {
		if tags[i], err = v.seek(s, i); err != nil {
			return l, err
		}
	}
	l = sparseLists{rows: rows, starts: starts, room: tags[0].size / 4}
	if v.flags&flagLogical != 0 && tags[2].size <= l.room {
		tags[2].kind = typeUint8 // MATLAB writes bytes here, and calls them doubles
	}
	if l.values, err = values.values(tags[2]); err == nil && l.values.count > l.room {
		err = damaged("a sparse matrix has more values than places for them")
	}
	return l, err
}

func (v Variable) readSparse(rows, starts, values *stream, p painter) error {
	l, err := v.openLists(rows, starts, values)
	if err != nil {
		return err
	}
	start, err := l.starts.word()
	if err != nil {
		return err
	}
	for x := range v.Columns() {
		end, err := l.starts.word()
		if err != nil {
			return err
		} else if x == 0 && start != 0 || end < start || int64(end) > l.room {
			return damaged("column %d of a sparse matrix has impossible bounds", x+1)
		}
		if err := v.readSparseColumn(l, x, int(end-start), p); err != nil {
			return err
		}
		p.endColumn(x)
		start = end
	}
	if err := values.skip(l.values.count * int64(l.values.itemSize)); err != nil {
		return err
	}
	return values.finish()
}

func (v Variable) readSparseColumn(l sparseLists, x, count int, p painter) error {
	for previous := -1; count > 0; count -= 64 {
		n := min(count, 64)
		alive, wrong, err := l.values.next(n)
		if err != nil {
			return err
		}
		rows, err := l.rows.take(4 * n)
		if err != nil {
			return err
		}
		for i := range n {
			y := int(int32(l.rows.order.Uint32(rows[4*i:])))
			if y <= previous || y >= v.Rows() {
				return damaged("in column %d of a sparse matrix, the rows are out of order or out of range", x+1)
			} else if wrong>>i&1 != 0 {
				return v.wrongValue(x, y)
			}
			p.add(x, y, alive>>i&1)
			previous = y
		}
	}
	return nil
}

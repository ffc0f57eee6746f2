package codec

// A reel is a list that grows in parts. One long slice would leave several
// times its size in garbage as it grew.
type reel[T any] struct {
	full [][]T
	last []T
}

const partLength = 1 << 17

func (r *reel[T]) add(item T) {
	if len(r.last) == cap(r.last) {
		r.grow()
	}
	r.last = r.last[:len(r.last)+1]
	r.last[len(r.last)-1] = item
}

// grow is kept out of add, which is inlined in many places.
//
//go:noinline
func (r *reel[T]) grow() {
	if len(r.last) == partLength {
		r.full, r.last = append(r.full, r.last), make([]T, 0, partLength)
	} else {
		r.last = append(make([]T, 0, min(max(4*len(r.last), 32), partLength)), r.last...)
	}
}

func (r *reel[T]) length() int { return len(r.full)*partLength + len(r.last) }

func (r *reel[T]) at(i int) T {
	if i/partLength < len(r.full) {
		return r.full[i/partLength][i%partLength]
	}
	return r.last[i%partLength]
}

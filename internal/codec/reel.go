package codec

// A reel is a list that grows in parts. One long slice would leave four times
// its size in garbage as it grew.
type reel[T any] struct {
	full [][]T
	last []T
}

const partLength = 1 << 17

func (r *reel[T]) add(item T) {
	if len(r.last) == partLength {
		r.full, r.last = append(r.full, r.last), make([]T, 0, partLength)
	}
	r.last = append(r.last, item)
}

func (r *reel[T]) length() int { return len(r.full)*partLength + len(r.last) }

func (r *reel[T]) at(i int) T {
	if i/partLength < len(r.full) {
		return r.full[i/partLength][i%partLength]
	}
	return r.last[i%partLength]
}

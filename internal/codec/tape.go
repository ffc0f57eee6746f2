package codec

import (
	"reflect"
	"sync/atomic"
)

// A tape holds a state's values, in the order in which a walk met them. No
// later change to the state can reach them. To record one takes half as long as
// to copy the state, which needs an allocation for each pointer, slice and map.
type tape struct {
	numbers reel[int64] // Also bools, the bits of floats, and the lengths of references.
	texts   reel[string]
	others  reel[any] // Times, what interfaces hold, and copies of long inert lists.
	// repeated has a key for each reference that occurs again: its place in numbers.
	// The player fills in the value when it gets there.
	repeated map[int]reflect.Value
	played   atomic.Bool
}

// A pointer, slice or map is recorded as its length (0 for a pointer), or as one of these.
const (
	isNil      = -1
	isRepeated = -2 // The next number is the place where it first occurred.
)

// next returns an empty tape for a state like t's. It takes over t's memory if it can.
func (t *tape) next() *tape {
	numbers, texts := t.numbers.last[:0], t.texts.last[:0]
	if !t.played.Load() {
		numbers, texts = make([]int64, 0, cap(numbers)), make([]string, 0, cap(texts))
	}
	return &tape{numbers: reel[int64]{last: numbers}, texts: reel[string]{last: texts}, repeated: map[int]reflect.Value{}}
}

// The methods below do nothing to a nil tape.

func (t *tape) addNumber(n int64) {
	if t != nil {
		t.numbers.add(n)
	}
}

func (t *tape) addBool(b bool) {
	var n int64
	if b {
		n = 1
	}
	t.addNumber(n)
}

// place returns where the next number will go.
func (t *tape) place() int {
	if t == nil {
		return 0
	}
	return t.numbers.length()
}

func (t *tape) addRepeat(place int) {
	if t != nil {
		t.numbers.add(isRepeated)
		t.numbers.add(int64(place))
		t.repeated[place] = reflect.Value{}
	}
}

func (t *tape) addText(text string) {
	if t != nil {
		t.texts.add(text)
	}
}

func (t *tape) addOther(v reflect.Value) {
	if t != nil {
		t.others.add(v.Interface())
	}
}

// addInert also takes a slice whose elements are inert, but not its length.
func (t *tape) addInert(p *plan, v reflect.Value) {
	switch kind := p.kind; {
	case t == nil:
	case kind == reflect.Bool:
		t.addBool(v.Bool())
	case kind <= reflect.Int64:
		t.addNumber(v.Int())
	case kind <= reflect.Uintptr:
		t.addNumber(int64(v.Uint()))
	case kind == reflect.Struct:
		for i := range p.fields {
			t.addInert(p.fields[i].plan, v.Field(p.fields[i].index))
		}
	case !isBulk(p.elem, v.Len()):
		for i := range v.Len() {
			t.addInert(p.elem, v.Index(i))
		}
	case kind == reflect.Array:
		t.addOther(v)
	default:
		private := reflect.MakeSlice(p.Type, v.Len(), v.Len())
		reflect.Copy(private, v)
		t.addOther(private)
	}
}

// isBulk reports whether a list of n elements is quicker to copy whole than to record.
func isBulk(elem *plan, n int) bool { return elem.inert && n > 8 }

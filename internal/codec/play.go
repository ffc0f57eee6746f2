package codec

import (
	"math"
	"reflect"
)

// play builds the state that a tape holds, and returns a pointer to it. It calls
// pause often. A tape is played only once.
func (t *tape) play(p *plan, pause func()) any {
	state := reflect.New(p.Type)
	(&player{tape: t, pause: pause}).fill(p, state.Elem())

	// Only the last part of two reels is of use to the next tape.
	texts := t.texts.last
	clear(texts[len(texts):cap(texts)]) // These are of an earlier state.
	t.numbers.full, t.texts.full, t.others, t.repeated = nil, nil, reel[any]{}, nil
	t.played.Store(true)
	return state.Interface()
}

// A player takes a tape's values in just the order in which a walk records them.
type player struct {
	*tape
	number, text, other int // The places of the next ones.
	pause               func()
	filled              int
}

func (t *player) nextNumber() int64 { t.number++; return t.numbers.at(t.number - 1) }
func (t *player) nextText() string  { t.text++; return t.texts.at(t.text - 1) }
func (t *player) nextOther() any    { t.other++; return t.others.at(t.other - 1) }

// fill sets v, which is zero, to the next value.
func (t *player) fill(p *plan, v reflect.Value) {
	if t.filled++; t.filled%1024 == 0 {
		t.pause()
	}
	switch kind := p.kind; {
	case kind == reflect.Bool:
		v.SetBool(t.nextNumber() != 0)
	case kind <= reflect.Int64:
		v.SetInt(t.nextNumber())
	case kind <= reflect.Uintptr:
		v.SetUint(uint64(t.nextNumber()))
	case kind <= reflect.Float64:
		v.SetFloat(math.Float64frombits(uint64(t.nextNumber())))
	case kind == reflect.String, kind == kindNumber:
		v.SetString(t.nextText())
	case kind == kindTime:
		v.Set(reflect.ValueOf(t.nextOther()))
	case kind == reflect.Struct:
		for i := range p.fields {
			if f := &p.fields[i]; !f.optional || t.nextNumber() != 0 {
				t.fill(f.plan, v.Field(f.index))
			}
		}
	case kind == reflect.Array:
		t.fillList(p, v, v.Len())
	case kind == reflect.Interface:
		t.fillInterface(v)
	default:
		t.fillReference(p, v)
	}
}

func (t *player) fillList(p *plan, v reflect.Value, n int) {
	if isBulk(p.elem, n) {
		v.Set(reflect.ValueOf(t.nextOther()))
		return
	}
	if p.kind == reflect.Slice {
		v.Set(reflect.MakeSlice(p.Type, n, n))
	}
	for i := range n {
		t.fill(p.elem, v.Index(i))
	}
}

// fillInterface finds either the value itself, or the plan of one that follows.
func (t *player) fillInterface(v reflect.Value) {
	switch held := t.nextOther().(type) {
	case nil:
	case *plan:
		value := reflect.New(held.Type).Elem()
		t.fill(held, value)
		v.Set(value)
	default:
		v.Set(reflect.ValueOf(held))
	}
}

func (t *player) fillReference(p *plan, v reflect.Value) {
	place := t.number
	switch n := int(t.nextNumber()); {
	case n == isNil:
	case n == isRepeated:
		v.Set(t.repeated[int(t.nextNumber())])
	case p.kind == reflect.Pointer:
		v.Set(reflect.New(p.elem.Type))
		t.fill(p.elem, v.Elem())
	case p.kind == reflect.Slice:
		t.fillList(p, v, n)
	default:
		v.Set(reflect.MakeMapWithSize(p.Type, n))
		key, value := reflect.New(p.key.Type).Elem(), reflect.New(p.elem.Type).Elem()
		for range n {
			value.SetZero()
			t.fill(p.key, key)
			t.fill(p.elem, value)
			v.SetMapIndex(key, value)
		}
	}
	if _, ok := t.repeated[place]; ok {
		t.repeated[place] = clone(v).Elem()
	}
}

package profile_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"time"
)

// A generator makes types, and values of them. Reflection cannot make methods
// or recursion, so those come from declared types, which it combines.
type generator struct{ *rand.Rand }

func oneOf[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// rarely picks from the choices that may be refused.
func (g generator) rarely() bool { return g.IntN(40) == 0 }

type (
	Branch[T any] struct {
		Leaf  T            `json:",omitzero"`
		Twigs []*Branch[T] `json:",omitempty"`
		Graft map[int8]*Branch[T]
	}
	Trunk[T any] struct {
		*Branch[T]
		hidden
	}
	jungle map[string]jungle
	label  string
	octet  uint8
)

func typesOf(values ...any) (types []reflect.Type) {
	for _, v := range values {
		types = append(types, reflect.TypeOf(v))
	}
	return types
}

var (
	plainTypes = append(typesOf(false, 0, int8(0), uint64(0), float32(0), 0.0, "", label(""), octet(0), []byte{}, time.Second, time.Time{},
		json.Number(""), json.RawMessage{}, optional{}, jungle{}, map[string]float64{}, map[string]string{}), reflect.TypeFor[any]())
	methodTypes = typesOf(rank(0), byPointer{}, big.Int{}, netip.Addr{}, Port{}, Tuning{}, lowered(""), Wrapped[bool]{}, struct{ time.Time }{})
	embeddable  = typesOf(Left{}, Limb{}, Branch[string]{}, Branch[rank]{}, Branch[*byPointer]{}, Trunk[[]float64]{}, Trunk[any]{}, Trunk[optional]{})
	keyTypes    = typesOf("", label(""), 0, uint8(0), rank(0), netip.Addr{}, Port{}, json.Number(""))
	faultyTypes = typesOf(parsedOnly(0), shownOnly(0), spelled(0), mood(0), writeOnly(0), Loop{}, complex64(0), struct{ *big.Int }{}, struct {
		Tuning
		Fans int
	}{})
)

func (g generator) anyType(depth int) reflect.Type {
	if g.rarely() {
		return oneOf(g, faultyTypes...)
	}
	switch g.IntN(5 + 7*min(depth, 1)) {
	case 0, 1, 2:
		return oneOf(g, plainTypes...)
	case 3:
		return oneOf(g, oneOf(g, plainTypes, methodTypes)...)
	case 4:
		return oneOf(g, embeddable...)
	case 5, 6:
		return reflect.PointerTo(g.anyType(depth - 1))
	case 7:
		return reflect.SliceOf(g.anyType(depth - 1))
	case 8:
		return reflect.ArrayOf(oneOf(g, 0, 1, 2, 9), g.anyType(depth-1))
	case 9:
		return reflect.MapOf(oneOf(g, keyTypes...), g.anyType(depth-1))
	}
	return g.structType(depth - 1)
}

func (g generator) structType(depth int) reflect.Type {
	fields := make([]reflect.StructField, 1+g.IntN(4))
	for i := range fields {
		f := &fields[i]
		f.Name = fmt.Sprintf("F%d_%d", i, g.IntN(9))
		name := oneOf(g, "", "", "", "", fmt.Sprint("n", i), fmt.Sprint("N", g.IntN(9)), "勇者 "+f.Name, "-")
		options := oneOf(g, "", "", ",omitempty", ",omitzero", ",string", ",omitempty,string", ",omitzero,omitempty", ",other")
		if g.rarely() {
			name, options = oneOf(g, name, "it's", "€", "F0_0"), oneOf(g, options, ",embed", ",string ", ",omitEmpty", ",")
		}
		if name+options != "-" { // Such a field is not saved.
			f.Tag = reflect.StructTag(fmt.Sprintf("json:%q", name+options))
		}
		if f.Anonymous = g.IntN(5) == 0; !f.Anonymous {
			f.Type = g.anyType(depth)
			continue
		}
		if f.Type = oneOf(g, embeddable...); depth > 0 && g.IntN(2) == 0 {
			f.Type = g.structType(depth - 1)
		}
		f.Type = oneOf(g, f.Type, reflect.PointerTo(f.Type))
	}
	return reflect.StructOf(fields)
}

// special returns a value of a type that cannot be filled by its kind alone, or nil.
func (g generator) special(t reflect.Type) any {
	switch t {
	case reflect.TypeFor[time.Time]():
		return time.Unix(g.Int64N(1<<33), g.Int64N(1e9)).UTC()
	case reflect.TypeFor[big.Int]():
		return *big.NewInt(1 + g.Int64N(1<<62))
	case reflect.TypeFor[netip.Addr]():
		return netip.AddrFrom4([4]byte{192, 0, 2, byte(g.Uint32())})
	case reflect.TypeFor[Port]():
		return Port{netip.IPv6Loopback(), uint16(g.Uint32())}
	case reflect.TypeFor[byPointer]():
		return byPointer{g.Int()}
	case reflect.TypeFor[json.RawMessage]():
		return json.RawMessage(oneOf(g, `{"a":[1.50,"<"]}`, `12345678901234567890`))
	case reflect.TypeFor[json.Number]():
		return oneOf[json.Number](g, "", "1.0", "-12345678901234567890123")
	}
	return nil
}

func (g generator) fill(v reflect.Value, depth int) {
	if special := g.special(v.Type()); special != nil {
		v.Set(reflect.ValueOf(special))
		return
	}
	if v.Kind() != reflect.Struct && v.Kind() != reflect.Array && (depth <= 0 || g.IntN(5) == 0) {
		return
	}
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int8, reflect.Int64:
		v.SetInt(int64(g.Uint64()) >> g.IntN(64))
	case reflect.Uint8, reflect.Uint64:
		v.SetUint(g.Uint64())
	case reflect.Float32, reflect.Float64:
		if v.SetFloat(g.NormFloat64() * math.Pow(10, float64(g.IntN(60)-30))); g.rarely() {
			v.SetFloat(oneOf(g, math.NaN(), math.Inf(-1)))
		}
	case reflect.String:
		if v.SetString(oneOf(g, "a", "null", "1", "\"\\\x00<\u2028", "勇者 🐉")); g.rarely() {
			v.SetString(oneOf(g, "\xff", "Loud"))
		}
	case reflect.Interface:
		held := reflect.New(oneOf(g, typesOf(true, 0.0, "", []any{}, map[string]any{})...)).Elem()
		if g.fill(held, depth-1); !held.IsZero() {
			v.Set(held)
		} else {
			v.Set(reflect.ValueOf(int64(math.MaxInt64)))
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		g.fill(v.Elem(), depth-1)
	case reflect.Struct:
		for _, field := range v.Fields() {
			g.fill(field, depth)
		}
	case reflect.Slice:
		n := oneOf(g, 0, 1, 2, 2, 2*depth)
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			g.fill(v.Index(i), depth-1-v.Len()/4)
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range g.IntN(3) {
			v.SetMapIndex(g.value(v.Type().Key(), 1), g.value(v.Type().Elem(), depth-1))
		}
	}
}

func (g generator) value(t reflect.Type, depth int) reflect.Value {
	v := reflect.New(t).Elem()
	g.fill(v, depth)
	return v
}

// wipe zeroes all that v refers to, as a game may once a write has returned.
func wipe(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		wipe(v.Elem())
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				wipe(value)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			wipe(v.Index(i))
		}
	case reflect.Map:
		for _, value := range v.Seq2() {
			wipe(value)
		}
		v.Clear()
	}
	if v.CanSet() {
		v.SetZero()
	}
}

package profile

import (
	"reflect"

	states "github.com/savekit/savekit/internal/codec"
	"github.com/savekit/savekit/internal/engine"
)

// NewOf is New for a type that is made at run time, and so cannot be T. The
// state is an any that holds a t.
func NewOf(t reflect.Type, c Config[any]) (*Profile[any], error) {
	json, err := states.New(t)
	if err != nil {
		return nil, err
	}
	p, err := New(c)
	if err == nil {
		p.codec.json = boxed{json, t}
	}
	return p, err
}

type boxed struct {
	json *states.Codec
	reflect.Type
}

func (b boxed) unbox(box any) any {
	pointer := reflect.New(b.Type)
	if held := *box.(*any); held != nil {
		pointer.Elem().Set(reflect.ValueOf(held))
	}
	return pointer.Interface()
}

func (b boxed) Capture(state any, later bool) (engine.Encoder, error) {
	return b.json.Capture(b.unbox(state), later)
}

func (b boxed) Decode(data []byte, state, defaults any) ([]string, error) {
	if defaults != nil {
		defaults = b.unbox(defaults)
	}
	pointer := reflect.New(b.Type)
	dropped, err := b.json.Decode(data, pointer.Interface(), defaults)
	*state.(*any) = pointer.Elem().Interface()
	return dropped, err
}

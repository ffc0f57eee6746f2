package codec

import (
	"reflect"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// takesDefaults returns the struct that p is or points to, if its members take
// defaults one by one. Anything else is saved whole: so is a struct that has
// its own methods, or that is one of those around it, which outer lists.
func (p *plan) takesDefaults(outer []*plan) *plan {
	if p.kind == reflect.Pointer {
		p = p.elem()
	}
	if p.kind != reflect.Struct || p.hasMethods() || slices.Contains(outer, p) {
		return nil
	}
	return p
}

// An outline holds the members of a struct that a save has, by name. A value
// that is saved whole has a nil outline.
type outline map[string]outline

func readOutline(dec *jsontext.Decoder, p *plan, outer []*plan) outline {
	if p = p.takesDefaults(outer); p == nil || dec.PeekKind() != '{' {
		skip(dec)
		return nil
	}
	saved := outline{}
	eachPart(dec, func(name string) {
		if m := p.memberNamed(name); m != nil {
			saved[m.name] = readOutline(dec, m.plan, append(outer, p))
		} else {
			skip(dec)
		}
	})
	return saved
}

// overlay puts what was saved of loaded over defaults. It changes nothing that
// defaults refers to.
func (p *plan) overlay(defaults, loaded reflect.Value, saved outline) {
	switch {
	case saved == nil && defaults.CanSet(), p.kind == reflect.Pointer && (defaults.IsNil() || loaded.IsNil()):
		defaults.Set(loaded)
	case p.kind == reflect.Pointer:
		defaults.Set(clone(defaults.Elem()))
		p.elem().overlay(defaults.Elem(), loaded.Elem(), saved)
	default:
		for _, f := range p.fields {
			inner, has := saved[f.name]
			if f.inline {
				inner, has = saved, true
			}
			if has || saved == nil || f.omits() { // For omitempty and omitzero, to be missing is how a zero is saved.
				f.overlay(defaults.Field(f.index), loaded.Field(f.index), inner)
			}
		}
	}
}

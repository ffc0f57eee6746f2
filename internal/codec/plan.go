package codec

import (
	stdjson "encoding/json"
	"reflect"
	"sync"
	"time"
)

// A plan is all that this package needs to know about a type.
type plan struct {
	Type          reflect.Type // Not embedded: its Method would make the linker keep every method in the game.
	kind          reflect.Kind // The type's own, or one of the four below.
	writes, reads method
	inline        bool    // It is an embedded struct, or a pointer to one, whose fields join those of its parent.
	fields        []field // Of a struct: those that are saved.
	key           *plan   // Of a map.

	// These describe the value itself, and not what it refers to.
	size   int  // The fewest bytes that its JSON can take.
	levels int  // How deeply that nests.
	inert  bool // It has nothing to check, and assigning it copies it.
	custom bool // Some part of it has the game's own marshalling methods.

	// These are worked out on first use, since a type may lead back to itself.
	elem    func() *plan
	members func() []member
	survey  func() *survey
}

// Some types are handled as kinds of their own.
const (
	kindTime reflect.Kind = 100 + iota
	kindRaw
	kindNumber
	kindBytes
)

var ownKinds = map[reflect.Type]reflect.Kind{
	reflect.TypeFor[time.Time]():          kindTime,
	reflect.TypeFor[stdjson.RawMessage](): kindRaw,
	reflect.TypeFor[stdjson.Number]():     kindNumber,
}

var plans, inlinePlans sync.Map // From reflect.Type to *plan.

func planOf(t reflect.Type) *plan { return findPlan(t, false) }

func findPlan(t reflect.Type, inline bool) *plan {
	cache := &plans
	if inline {
		cache = &inlinePlans
	}
	p, known := cache.Load(t)
	if !known {
		p, _ = cache.LoadOrStore(t, newPlan(t, inline))
	}
	return p.(*plan)
}

func newPlan(t reflect.Type, inline bool) *plan {
	p := &plan{Type: t, kind: t.Kind(), inline: inline}
	p.elem = sync.OnceValue(func() *plan { return findPlan(t.Elem(), inline) })
	p.members = sync.OnceValue(func() []member { return flatten(p, nil, false) })
	p.survey = sync.OnceValue(func() *survey { return newSurvey(p) })
	if kind, ok := ownKinds[t]; ok && !inline {
		p.kind, p.size = kind, 1
		return p
	}
	if !inline {
		p.writes, p.reads = methodsOf(t)
	}
	if p.writes == byKind || p.reads == byKind {
		p.planKind()
	}
	if p.writes != byKind {
		p.size, p.levels = 1, 0
	}
	if p.hasMethods() {
		p.inert, p.custom = false, true
	}
	return p
}

func (p *plan) planKind() {
	switch p.kind {
	case reflect.Struct:
		p.planStruct()
	case reflect.Array:
		elem := p.elem()
		p.size, p.levels, p.inert, p.custom = p.Type.Len()*(elem.size+1), 1+elem.levels, elem.inert, elem.custom
	case reflect.Slice:
		if p.Type.Elem().Kind() == reflect.Uint8 && p.elem().writes == byKind {
			p.kind = kindBytes
		}
		p.size = len("[]")
	case reflect.Map:
		p.key, p.size = planOf(p.Type.Key()), len("{}")
	case reflect.String:
		p.size = len(`""`)
	case reflect.Pointer, reflect.Interface:
	default:
		p.size, p.inert = 1, p.kind <= reflect.Uintptr
	}
}

func (p *plan) planStruct() {
	p.inert = true
	for declared := range p.Type.Fields() {
		if !isSaved(declared) {
			continue
		}
		f := newField(declared)
		p.fields = append(p.fields, f)
		p.inert, p.custom = p.inert && f.inert && !f.asksIsZero, p.custom || f.custom
		p.levels = max(p.levels, f.levels)
		if f.inline {
			p.size += f.size
		} else if !f.omits() {
			p.size += len(f.name) + len(`"":,`) + f.size
		}
	}
	if !p.inline {
		p.size++
		p.levels++
	}
}

func (p *plan) hasMethods() bool { return p.writes != byKind || p.reads != byKind }

// mayBeNull reports whether the type's zero value is saved as null.
func (p *plan) mayBeNull() bool {
	switch p.kind {
	case reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map, kindBytes, kindRaw, kindNumber:
		return p.writes == byKind
	}
	return false
}

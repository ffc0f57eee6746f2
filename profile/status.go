package profile

import (
	"github.com/savekit/savekit/internal/engine"
	"github.com/savekit/savekit/internal/host"
)

// A Status says how long a store keeps its saves.
type Status string

const (
	// Lasting is a disk, or a browser that has promised to keep the site's data.
	Lasting = Status(host.Lasting)
	// Evictable is a browser that may erase the site's data when it is short of
	// space or, in Safari, after a week without a visit.
	Evictable = Status(host.Evictable)
	// Temporary is memory, or a frame whose data the browser forgets as it closes.
	Temporary = Status(host.Temporary)
	// Blocked is a store that cannot be used at all.
	Blocked = Status(host.Blocked)
)

// ErrTemporary goes only to OnError, after the first save in a browser whose
// status is [Temporary].
var ErrTemporary = engine.ErrTemporary

// Status says how long the saves will be kept, so that a game can tell the
// player when to export. It may change after the first save, which asks the
// browser for lasting storage.
func (p *Profile[T]) Status() Status { return Status(p.engine.Status()) }

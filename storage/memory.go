package storage

import (
	"maps"
	"slices"
	"sync"

	"github.com/savekit/savekit/internal/host"
)

// InMemory returns an empty store that lasts as long as the program.
func InMemory() *Storage {
	return On(&memory{values: map[string]string{}})
}

type memory struct {
	writer sync.Mutex // Held from Lock to unlock.

	mu     sync.RWMutex
	values map[string]string
}

func (*memory) Features() host.Features { return host.Features{Temporary: true} }

func (m *memory) Get(key string, _ int) ([]byte, bool, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	value, found := m.values[key]
	return []byte(value), found, nil
}

func (m *memory) Set(key string, value []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.values[key] = string(value)
	return nil
}

func (m *memory) Remove(key string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.values, key)
	return nil
}

func (m *memory) Keys() ([]string, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return slices.Collect(maps.Keys(m.values)), nil
}

func (m *memory) Lock() (func(), error) {
	m.writer.Lock()
	return m.writer.Unlock, nil
}

package gate

import (
	"context"
	"maps"
	"sync"
	"time"
)

// Keeper holds what must outlast a request: sign-in links, sessions and the marks of submitted forms.
// Keys are hashes and values are sealed, so whoever reads it learns no credential. Replicas share one in the store.
type Keeper interface {
	// Add stores a value unless the key has one that has not expired. The owner keeps only its newest few.
	Add(ctx context.Context, key, owner string, value []byte, expires time.Time, keep int) (added bool, err error)
	// Get gives nil for a key that has no value, or whose value has expired.
	Get(ctx context.Context, key string) ([]byte, error)
	// Replace changes a value that is there.
	Replace(ctx context.Context, key string, value []byte) error
	// Take is Get, and deletes the value. Of two callers, only one gets it.
	Take(ctx context.Context, key string) ([]byte, error)
}

// Memory is the Keeper of a dashboard that runs alone. It leaves no file for an agent to read.
type Memory struct {
	now     func() time.Time
	mu      sync.Mutex
	records map[string]*record
}

type record struct {
	owner   string
	value   []byte
	expires time.Time
}

// NewMemory starts empty.
func NewMemory(now func() time.Time) *Memory {
	return &Memory{now: now, records: map[string]*record{}}
}

// Add implements Keeper.
func (m *Memory) Add(_ context.Context, key, owner string, value []byte, expires time.Time, keep int) (bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := m.now()
	maps.DeleteFunc(m.records, func(_ string, r *record) bool { return !now.Before(r.expires) })
	if m.records[key] != nil {
		return false, nil
	}
	oldest, held := "", 0
	for other, r := range m.records {
		if r.owner == owner {
			held++
			if oldest == "" || r.expires.Before(m.records[oldest].expires) {
				oldest = other
			}
		}
	}
	if held >= keep {
		delete(m.records, oldest)
	}
	m.records[key] = &record{owner, value, expires}
	return true, nil
}

// Get implements Keeper.
func (m *Memory) Get(_ context.Context, key string) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.value(key), nil
}

// Replace implements Keeper.
func (m *Memory) Replace(_ context.Context, key string, value []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if r := m.records[key]; r != nil {
		r.value = value
	}
	return nil
}

// Take implements Keeper.
func (m *Memory) Take(_ context.Context, key string) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	defer delete(m.records, key)
	return m.value(key), nil
}

func (m *Memory) value(key string) []byte {
	if r := m.records[key]; r != nil && m.now().Before(r.expires) {
		return r.value
	}
	return nil
}

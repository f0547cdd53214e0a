// Package claims has the branches of one run take turns at what they cannot share. A step gets all that it
// claims at once or waits with nothing, so no two can wait for each other.
package claims

import (
	"context"
	"slices"
	"sync"
)

// Set names what a step needs: true for what it must have to itself.
type Set map[string]bool

// Add claims a thing, alone or with others. The stronger claim stays.
func (s Set) Add(name string, alone bool) { s[name] = s[name] || alone }

func (s Set) conflicts(other Set) bool {
	for name, alone := range s {
		if theirs, both := other[name]; both && (alone || theirs) {
			return true
		}
	}
	return false
}

// Queue admits a limited number of steps, in the order of their coming as far as their claims allow.
type Queue struct {
	room    int
	mutex   sync.Mutex
	tickets []*ticket
}

type ticket struct {
	set      Set
	admitted bool
	called   chan struct{}
}

// NewQueue returns a queue that admits at most room steps at once.
func NewQueue(room int) *Queue { return &Queue{room: room} }

// Enter waits for a step's turn, for as long as it takes.
func (q *Queue) Enter(ctx context.Context, set Set) (leave func(), err error) {
	t := &ticket{set: set, called: make(chan struct{})}
	q.change(func() { q.tickets = append(q.tickets, t) })
	leave = func() {
		q.change(func() { q.tickets = slices.DeleteFunc(q.tickets, func(other *ticket) bool { return other == t }) })
	}
	select {
	case <-t.called:
		return leave, nil
	case <-ctx.Done():
		leave()
		return nil, ctx.Err()
	}
}

// change alters the tickets, and then admits each that has room and no conflict with an earlier one.
func (q *Queue) change(alter func()) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	alter()
	free := q.room
	for _, t := range q.tickets {
		if t.admitted {
			free--
		}
	}
	for i, t := range q.tickets {
		if free > 0 && !t.admitted && !slices.ContainsFunc(q.tickets[:i], func(earlier *ticket) bool { return t.set.conflicts(earlier.set) }) {
			t.admitted = true
			free--
			close(t.called)
		}
	}
}

package answer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"millrace/internal/events/state"
)

// Wake says that the route is owed something new.
func (r *Route) Wake() {
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// Woken receives after Wake.
func (r *Route) Woken() <-chan struct{} { return r.wake }

// Deliver sends the oldest few answers that the route is owed, and returns what became of them.
// One that is refused becomes a failed event. After an error the rest are still owed.
func (r *Route) Deliver(ctx context.Context, store *state.Store) (state.Changes, error) {
	owed, trouble := store.Owed(r.Name, 256)
	var changes state.Changes
	for _, a := range owed {
		err := r.send(ctx, a)
		if _, refused := errors.AsType[refusal](err); refused {
			changes.Failed = append(changes.Failed, Undeliverable(a, err.Error()))
		} else if trouble = err; err != nil {
			break
		}
		changes.Delivered = append(changes.Delivered, a)
	}
	if len(changes.Delivered) == 0 {
		return changes, trouble
	}
	if err := r.confirm(ctx); err != nil {
		return state.Changes{}, cmp.Or(trouble, err)
	}
	if err := store.Record(changes); err != nil {
		return state.Changes{}, err
	}
	return changes, trouble
}

// Undeliverable is an answer as a failed event.
func Undeliverable(a state.Answer, reason string) state.Failed {
	var sent body
	_ = json.Unmarshal(a.Body, &sent) // only for its names
	return state.Failed{
		Identity: "answer " + a.Key, Key: a.Key, Route: a.Route, Raw: a.Body, At: time.Now(),
		EventID: sent.Event, Type: sent.Type, Origin: "the answer of " + sent.Evaluator, Reason: reason,
	}
}

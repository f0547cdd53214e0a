package events

import (
	"errors"

	"millrace/internal/event"
	"millrace/internal/events/state"
)

// Failed is an event that was kept with its reason, or an answer that its receiver refused.
type Failed = state.Failed

// State is what a scenario's container keeps. It can be used whether or not one runs, in this program or another.
// Only Send makes any file.
type State struct{ folder string }

// StateOf returns the state of the scenario in a file.
func StateOf(scenario string) *State { return &State{state.FolderOf(scenario)} }

// use opens the state for a moment.
func use[T any](s *State, work func(*state.Store) (T, error)) (none T, err error) {
	store, err := state.Open(s.folder)
	if err != nil {
		return none, err
	}
	defer store.Close()
	return work(store)
}

// Failures lists the newest failed events, without their texts, and says how many there are in all.
func (s *State) Failures(limit int) (newest []Failed, total int64, err error) {
	if !state.Exists(s.folder) {
		return nil, 0, nil
	}
	newest, err = use(s, func(store *state.Store) ([]Failed, error) {
		if total, _, err = store.Counts(); err != nil {
			return nil, err
		}
		return store.Failures(limit)
	})
	return newest, total, err
}

// Failure returns a failed event with its text.
func (s *State) Failure(number int64) (Failed, error) {
	if !state.Exists(s.folder) {
		return Failed{}, &state.NoSuchFailure{Number: number}
	}
	return use(s, func(store *state.Store) (Failed, error) { return store.Failure(number) })
}

// Retry has the container run again what failed of some events, now or when it next starts. It returns how many.
func (s *State) Retry(numbers ...int64) (int64, error) {
	return s.change((*state.Store).Retry, state.Choice{Numbers: numbers})
}

// RetryAll is Retry for every failed event.
func (s *State) RetryAll() (int64, error) {
	return s.change((*state.Store).Retry, state.Choice{All: true})
}

// Correct is Retry with another text. The event stays the same one to the ledger, so what succeeded on it is not repeated.
func (s *State) Correct(number int64, raw []byte) error {
	kept, err := s.Failure(number)
	if err != nil {
		return err
	}
	if err := CheckCorrection(kept, raw); err != nil {
		return err
	}
	_, err = use(s, func(store *state.Store) (bool, error) { return true, store.Correct(number, raw) })
	return err
}

// CheckCorrection says why a text cannot take the place of a failed event's.
func CheckCorrection(kept Failed, raw []byte) error {
	if kept.Route != "" {
		return errors.New("it is an answer, which can only be sent again as it is")
	}
	e, err := event.Parse(raw)
	if err != nil {
		return err
	}
	if kept.ETLet != "" && e.ID != kept.EventID {
		return errors.New("it has another id, which would make it another event")
	}
	return nil
}

// Discard forgets failed events, and returns how many.
func (s *State) Discard(numbers ...int64) (int64, error) {
	return s.change((*state.Store).Discard, state.Choice{Numbers: numbers})
}

// DiscardAll is Discard for every failed event.
func (s *State) DiscardAll() (int64, error) {
	return s.change((*state.Store).Discard, state.Choice{All: true})
}

func (s *State) change(how func(*state.Store, state.Choice) (int64, error), choice state.Choice) (int64, error) {
	switch {
	case state.Exists(s.folder):
		return use(s, func(store *state.Store) (int64, error) { return how(store, choice) })
	case len(choice.Numbers) > 0:
		return 0, &state.NoSuchFailure{Number: choice.Numbers[0]}
	}
	return 0, nil
}

// Send leaves an event for the container, which takes it at once or when it next starts. It refuses what is not an event.
func (s *State) Send(raw []byte, origin string) error {
	if _, err := event.Parse(raw); err != nil {
		return err
	}
	_, err := use(s, func(store *state.Store) (bool, error) { return true, store.Send(raw, origin) })
	return err
}

// Holder names the program that serves the scenario, or is "" when none does.
func (s *State) Holder() string {
	if !state.Exists(s.folder) {
		return ""
	}
	return state.Holder(s.folder)
}

package run

import "millrace/internal/run/ledger"

// atPoint is called at the moments between which a kill matters. Tests replace it.
var atPoint = func(string) {}

// witness makes a transaction's commit one that a resumed run can be sure of.
type witness struct {
	*runner
	occurrence *occurrence
	recorded   bool
}

// wants reports whether a database must take a marker for the sake of resuming. A lone process does without one on
// a server, where the user may have no right to create its table.
func (w *witness) wants(d *database) bool {
	return w != nil && w.memo.ledger != nil && (d.place.Path != "" || w.plan.Drawn || len(w.plan.Processes) > 1)
}

// intend writes down where a transaction's markers will be, before any of them can last.
func (w *witness) intend(t *transaction, marked []*database) error {
	if w == nil || len(t.databases) == 0 && !t.files.HasFiles() {
		return nil
	}
	e := w.occurrence.entry()
	e.Kind, e.Marker, e.Files, e.Unsure = ledger.Intent, t.files.ID(), t.files.Targets(), len(marked) == 0 && len(t.databases) > 0
	for _, d := range marked {
		e.Databases = append(e.Databases, d.place)
	}
	if len(t.databases) == 0 && w.memo.ledger != nil {
		t.files.Witness(func() error {
			atPoint("renamed")
			w.recorded = true
			return w.memo.secure(w.done(t))
		})
	}
	return w.memo.secure(e)
}

func (w *witness) done(t *transaction) ledger.Entry {
	e := w.occurrence.entry()
	e.Marker = t.files.ID()
	return e
}

func (w *witness) committed(t *transaction) {
	if w != nil && !w.recorded {
		w.memo.note(w.done(t))
	}
}

// refused notes that a commit without a marker is known not to have happened.
func (w *witness) refused(t *transaction, err error) {
	if w != nil && !isPartly(err) {
		w.memo.note(ledger.Entry{Kind: ledger.Refused, Marker: t.files.ID()})
	}
}

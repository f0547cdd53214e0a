package engine

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run"
)

var relaySchema = plan.Schema{{Name: "lane", Type: expr.TextType}, {Name: "batch", Type: expr.TextType}, {Name: "writes", Type: expr.TextType}}

// relay keeps a lane's other databases in step with the one that holds its ledger. That one commits first, with a copy
// of the writes to each other one and a name for the batch. A database that lacks the name gets the writes again.
type relay struct {
	plan   *plan.Plan
	lane   string
	home   *plan.Store
	others []*plan.Store
}

type storedBatch struct {
	Format int           `json:"format"`
	Writes []storedWrite `json:"writes"`
}

type storedWrite struct {
	Store   string         `json:"store"`
	Mode    plan.WriteMode `json:"mode"`
	Columns []string       `json:"columns"`
	Key     []int          `json:"key"`
	Rows    []cells        `json:"rows"`
}

func newRelay(p *plan.Plan, lane string, databases []*plan.Connection) *relay {
	r := &relay{plan: p, lane: lane, home: ownTable(databases[0], run.LaneTable, relaySchema)}
	for _, connection := range databases[1:] {
		r.others = append(r.others, ownTable(connection, run.LaneTable, relaySchema))
	}
	return r
}

func (r *relay) nameOf(other *plan.Store) string { return r.lane + "/" + other.Connection.ID }

// note returns the change that records a batch for another database in the table at.
func (r *relay) note(at, other *plan.Store, batch, writes string) run.Change {
	return run.Change{
		Write: &plan.Write{Store: at, Mode: plan.Upsert, Columns: relaySchema.Visible(), Key: []int{0}},
		Rows:  []plan.Row{{expr.TextValue(r.nameOf(other)), expr.TextValue(batch), textOrNull(writes)}},
	}
}

// changes returns what must commit with some changes.
func (r *relay) changes(changes []run.Change) (notes []run.Change) {
	for _, other := range r.others {
		stored, place := storedBatch{Format: formatVersion}, run.Place(other)
		for _, c := range changes {
			if w := c.Write; run.Place(w.Store) == place {
				stored.Writes = append(stored.Writes, storedWrite{w.Store.ID, w.Mode, w.Store.Schema.Pick(w.Columns).Names(), w.Key, encodeRows(c.Rows)})
			}
		}
		if len(stored.Writes) > 0 {
			text, _ := json.Marshal(stored) // texts cannot fail
			batch := rand.Text()
			notes = append(notes, r.note(r.home, other, batch, string(text)), r.note(other, other, batch, ""))
		}
	}
	return notes
}

// recover gives each other database the last batch, if it missed it.
func (r *relay) recover(standing *run.Standing) error {
	for _, other := range r.others {
		batch, writes, err := r.read(standing, r.home, other)
		if err != nil {
			return err
		}
		if has, _, err := r.read(standing, other, other); err != nil {
			return err
		} else if has == batch || batch == "" {
			continue
		}
		changes, err := r.decode(writes)
		if err == nil {
			err = standing.Commit(append(changes, r.note(other, other, batch, "")))
		}
		if err != nil { // not wrapped: these events have taken effect, so a refusal can no longer fail them
			return errors.New("cannot finish the last commit to the connection " + other.Connection.ID + ": " + err.Error())
		}
	}
	return nil
}

func (r *relay) read(standing *run.Standing, at, other *plan.Store) (batch, writes string, err error) {
	if err := standing.Settle(at, -1); err != nil {
		return "", "", err
	}
	err = standing.Each(at, relaySchema.Visible(), func(record *plan.Record) bool {
		if row := record.Values; row[0].Text() == r.nameOf(other) {
			batch, writes = strings.Clone(row[1].Text()), strings.Clone(row[2].Text())
		}
		return true
	})
	return batch, writes, err
}

func (r *relay) decode(text string) (changes []run.Change, err error) {
	var stored storedBatch
	if err := json.Unmarshal([]byte(text), &stored); err != nil || stored.Format > formatVersion {
		return nil, cmp.Or(err, errNewer)
	}
	for _, s := range stored.Writes {
		w := &plan.Write{Store: r.plan.Store(s.Store), Mode: s.Mode, Key: s.Key}
		for _, name := range s.Columns {
			if w.Store == nil || w.Store.Schema.Index(name) < 0 {
				return nil, fmt.Errorf("it wrote to %s.%s, which the scenario no longer has", s.Store, name)
			}
			w.Columns = append(w.Columns, w.Store.Schema.Index(name))
		}
		changes = append(changes, run.Change{Write: w, Rows: decodeRows(s.Rows, w.Store.Schema.Pick(w.Columns))})
	}
	return changes, nil
}

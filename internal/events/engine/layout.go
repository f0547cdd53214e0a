package engine

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/run/files"
)

// makeLanes puts ETLets in one lane when they write to one database or file, or one reads what the other writes.
func (e *Engine) makeLanes(ctx context.Context, p *plan.Plan) error {
	all := p.Events.ETLets
	var groups [][]*plan.ETLet
	for _, etlet := range all {
		if etlet.Broken || etlet.Process == nil {
			return fmt.Errorf("the ETLet %s has a fault", etlet.ID)
		}
		joined := []*plan.ETLet{etlet}
		groups = slices.DeleteFunc(groups, func(group []*plan.ETLet) bool {
			tied := slices.ContainsFunc(group, func(other *plan.ETLet) bool { return affects(etlet, other) || affects(other, etlet) })
			if tied {
				joined = append(joined, group...)
			}
			return tied
		})
		slices.SortFunc(joined, func(a, b *plan.ETLet) int { return slices.Index(all, a) - slices.Index(all, b) })
		groups = append(groups, joined)
	}
	for _, group := range groups {
		l, err := e.newLane(ctx, p, group)
		if err != nil {
			return err
		}
		e.lanes = append(e.lanes, l)
		for _, etlet := range group {
			e.laneOf[etlet] = l
		}
	}
	return nil
}

func affects(writer, other *plan.ETLet) bool {
	_, targets := writer.Process.Stores()
	reads, writes := other.Process.Stores()
	return slices.ContainsFunc(targets, func(target *plan.Store) bool {
		samePlace := func(store *plan.Store) bool { return run.Place(store) == run.Place(target) }
		// A database in a file is opened, and watched for changes, as a whole.
		inFile := target.Connection == nil || target.Connection.Path != ""
		return slices.ContainsFunc(writes, samePlace) ||
			slices.ContainsFunc(reads, func(read *plan.Store) bool { return inFile && samePlace(read) || shows(read, target) })
	})
}

// shows reports whether a write to a target may change what a store holds.
func shows(store, target *plan.Store) bool {
	switch {
	case store.SameData(target):
		return true
	case store.File != nil:
		return target.File != nil && files.IsMatch(store.File.Path, target.File.Path)
	}
	return store.Query != "" && run.Place(store) == run.Place(target)
}

func (e *Engine) newLane(ctx context.Context, p *plan.Plan, etlets []*plan.ETLet) (*lane, error) {
	l := &lane{engine: e, ctx: ctx, etlets: etlets, wake: make(chan struct{}, 1), runners: map[*plan.ETLet]*runner{}, limit: largestBatch}
	var reads []*plan.Store
	for _, etlet := range etlets {
		read, _ := etlet.Process.Stores()
		reads = append(reads, read...)
		for _, w := range etlet.Process.Writes {
			l.pending.expect(w)
		}
		r, err := l.newRunner(etlet, p.Events.EvaluatorsOf(etlet))
		if err != nil {
			return nil, fmt.Errorf("the ETLet %s cannot run: %w", etlet.ID, err)
		}
		l.runners[etlet] = r
	}
	var stores []*plan.Store
	for _, t := range l.pending.targets {
		stores = append(stores, t.store)
	}
	for _, target := range stores {
		if t := l.tableOf(target); t != nil {
			t.expect(l.pending.target(target).writes)
		}
		for _, other := range slices.Concat(reads, stores) {
			if other != target && shows(other, target) {
				l.stepwise = true
				if t := l.tableOf(other); t != nil {
					t.shadows = append(t.shadows, target)
				}
			}
		}
	}
	// Names, and not the file's order, choose where the books are kept, so that rearranging a scenario loses none.
	name := slices.MinFunc(etlets, func(a, b *plan.ETLet) int { return cmp.Compare(a.ID, b.ID) }).ID
	databases := databasesOf(stores)
	if len(databases) == 0 {
		databases = []*plan.Connection{e.ownDatabase(name)}
	}
	elders := slices.Clone(databases[1:])
	for _, etlet := range etlets {
		own := e.ownDatabase(etlet.ID)
		if _, err := os.Stat(own.Path); err == nil && own.Path != databases[0].Path {
			elders = append(elders, own)
		}
	}
	l.ledger, l.relay = newLedger(databases[0], elders, p.Events), newRelay(p, name, databases)
	l.standing = run.NewStanding(ctx, append(stores, l.ledger.store))
	return l, nil
}

// ownDatabase holds the ledger of a lane that writes to no database.
func (e *Engine) ownDatabase(lane string) *plan.Connection {
	return &plan.Connection{ID: "ledger", Driver: plan.DuckDB, Path: filepath.Join(e.options.Dir, "ledger-"+url.QueryEscape(lane)+".duckdb")}
}

// databasesOf lists a connection to each database, by id.
func databasesOf(stores []*plan.Store) (connections []*plan.Connection) {
	stores = slices.DeleteFunc(slices.Clone(stores), func(store *plan.Store) bool { return store.Connection == nil })
	slices.SortFunc(stores, func(a, b *plan.Store) int { return cmp.Compare(a.Connection.ID, b.Connection.ID) })
	seen := map[string]bool{}
	for _, store := range stores {
		if place := run.Place(store); !seen[place] {
			seen[place], connections = true, append(connections, store.Connection)
		}
	}
	return connections
}

package portable

import (
	"fmt"
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/words"
)

// Definition is one query, for people and for DuckDB, that gives the rows that a run leaves in a store.
type Definition struct {
	SQL string
	// Sources are the tables that it reads, each under its store's id and as it was before the run.
	Sources []*plan.Store
}

// definer writes a definition: a named step for each task, through all the processes.
type definer struct {
	*writer
	held    []*holding
	lenient bool
	remarks []string
}

// holding is the rows of one file or table, under all the ids that it has.
type holding struct {
	store  *plan.Store
	schema plan.Schema
	source *namedStep
	rows   *block // nil while it is empty
	opened bool
}

// Define returns the definition of a store in a plan without faults. A target starts empty, unless the scenario
// reads it or changes its rows before it has written it, or withHeld is set.
func Define(p *plan.Plan, store *plan.Store, withHeld bool) (Definition, error) {
	if len(store.Schema) == 0 {
		return Definition{}, fmt.Errorf("the columns of %s are not known", store.ID)
	}
	d := &definer{writer: newWriter(expr.DuckDB)}
	d.plainly, d.leaf = true, func(op plan.Op) *block {
		if scan, ok := op.(*plan.Scan); ok {
			return d.scan(scan)
		}
		return nil
	}
	d.prepare(p)
	d.remarks = controlRemarks(p, store)
	for _, process := range processesRun(p) {
		for _, task := range process.Tasks {
			d.addTask(task)
		}
		for _, write := range process.Writes {
			d.task = write.Task
			d.apply(write, withHeld)
		}
	}
	d.task = &plan.Task{ID: store.ID}
	result := d.read(store, store.Schema.Visible())
	return d.finish(store, result), nil
}

// prepare keeps steps from taking the name of a table, and gathers the columns of the stores that are the same data.
func (d *definer) prepare(p *plan.Plan) {
	for _, store := range p.Stores {
		d.taken[strings.ToLower(store.ID)] = true
		h := d.holdingOf(store)
		if h == nil {
			h = &holding{store: store, source: &namedStep{name: PlainName(expr.DuckDB, store.ID)}}
			d.held = append(d.held, h)
		}
		for _, c := range store.Schema {
			if h.schema.Index(c.Name) < 0 {
				h.schema = append(h.schema, c)
			}
		}
	}
	for _, process := range p.Processes {
		for _, task := range process.Tasks {
			for _, op := range task.Ops() {
				if script, ok := op.(*plan.SQL); ok {
					for _, table := range script.Tables {
						d.taken[strings.ToLower(table)] = true
					}
				}
			}
		}
	}
}

func (d *definer) holdingOf(store *plan.Store) *holding {
	for _, h := range d.held {
		if h.store.SameData(store) {
			return h
		}
	}
	return nil
}

// open settles, at a store's first use, whether the rows that it held count.
func (h *holding) open(counts bool) {
	if h.opened {
		return
	}
	if h.opened = true; counts {
		h.source.names, h.source.wanted = h.schema.Names(), make([]int, len(h.schema))
		for i, name := range h.source.names {
			h.source.names[i] = PlainName(expr.DuckDB, name)
		}
		h.rows = h.source.all(h.schema)
	}
}

func (d *definer) addTask(task *plan.Task) {
	d.task = task
	for _, exit := range task.Exits {
		d.blocks[exit.Op] = d.seal(d.blockOf(exit.Op), nameOf(exit))
	}
	for _, write := range task.Writes {
		d.blockOf(write.In) // before any write of the process applies
	}
}

// read returns some columns of a store as it is now.
func (d *definer) read(store *plan.Store, columns []int) *block {
	h := d.holdingOf(store)
	h.open(true)
	rows := h.rows
	if rows == nil {
		rows = d.nothing(h.schema)
	}
	rows = d.plain(rows)
	out := rows.with(store.Schema.Pick(columns), nil)
	for _, c := range out.schema {
		at := h.schema.Index(c.Name)
		out.values = append(out.values, rows.values[at].as(h.schema[at].Type, c.Type))
		if rows.table != nil && h.schema[at].Type == c.Type {
			out.picked = append(out.picked, rows.picked[at])
		}
	}
	if len(out.picked) == len(columns) {
		out.table = rows.table
	}
	return out
}

// apply gives a store its rows after a write: those inserted are added, and those deleted taken away.
func (d *definer) apply(write *plan.Write, withHeld bool) {
	h := d.holdingOf(write.Store)
	h.open(withHeld || write.Mode == plan.Update || write.Mode == plan.Delete || len(write.Store.Rows) > 0)
	in, name := d.blocks[write.In], "new_"+write.Store.ID
	written := write.Store.Schema.Pick(write.Columns)
	// whole gives the written rows all the store's columns.
	whole := func(in *block) *block {
		out := in.with(h.schema, nil)
		for _, c := range h.schema {
			if at := written.Index(c.Name); at >= 0 {
				out.values = append(out.values, in.values[at].as(written[at].Type, c.Type))
			} else {
				out.values = append(out.values, d.nullOf(c.Type))
			}
		}
		return out
	}
	switch {
	case h.rows == nil && (write.Mode == plan.Update || write.Mode == plan.Delete):
		return
	case h.rows == nil || write.Mode == plan.Replace:
		h.rows = whole(in)
	case write.Mode == plan.Append:
		h.rows = d.stack(name, h.rows, whole(in))
	default:
		keys := plan.JoinSpec{Type: plan.Anti}
		for _, key := range write.Key {
			keys.Keys = append(keys.Keys, plan.JoinKey{Left: h.schema.Index(written[key].Name), Right: key, NullsEqual: true})
		}
		h.rows = d.change(write, h.rows, d.seal(in, write.Task.ID), keys, whole, name)
	}
	h.rows = d.seal(h.rows, name)
}

// change applies a write that finds rows by their key.
func (d *definer) change(write *plan.Write, old, in *block, keys plan.JoinSpec, whole func(*block) *block, name string) *block {
	if write.Mode == plan.Delete {
		return d.pair(old, in, keys, 0)
	}
	updated := old
	if sets := write.Sets(); len(sets) > 0 {
		keys.Type = plan.Left
		both := d.pair(old, in, keys, 1)
		found := both.values[len(both.values)-1]
		updated = both.with(old.schema, slices.Clone(both.values[:len(old.values)]))
		for _, i := range sets {
			column := write.Store.Schema[write.Columns[i]]
			at := old.schema.Index(column.Name)
			given, kept := both.values[len(old.values)+i].as(column.Type, old.schema[at].Type), updated.values[at]
			updated.values[at] = value{phrase: func() string {
				return "CASE WHEN " + found.phrase() + " THEN " + given.phrase() + " ELSE " + kept.phrase() + " END"
			}}
		}
	}
	if write.Mode == plan.Update {
		return updated
	}
	fresh := plan.JoinSpec{Type: plan.Anti}
	for _, key := range keys.Keys {
		fresh.Keys = append(fresh.Keys, plan.JoinKey{Left: key.Right, Right: key.Left, NullsEqual: true})
	}
	return d.stack(name, updated, whole(d.pair(in, old, fresh, 0)))
}

func (d *definer) finish(store *plan.Store, result *block) Definition {
	text := d.query(result, d.columnNames(result.schema), nil)
	definition := Definition{}
	var sources, targets []string
	for _, h := range d.held {
		if h.source.reads > 0 {
			definition.Sources, sources = append(definition.Sources, h.store), append(sources, h.store.ID)
			if h.store.Target {
				targets = append(targets, h.store.ID)
			}
		}
	}
	remarks := []string{"The rows of " + store.ID + " after a run, from " + words.List(append(sources, "constants")[:max(1, len(sources))], "and") + "."}
	if targets != nil {
		remarks = append(remarks, "It reads "+words.List(targets, "and")+" as before the run.")
	}
	if d.lenient {
		remarks = append(remarks, "Records that cannot be read are in no table, and so are left out.")
	}
	remarks = append(remarks, d.remarks...)
	for i, remark := range remarks {
		remarks[i] = "-- " + strings.Join(strings.Fields(remark), " ") + "\n"
	}
	definition.SQL = strings.Join(remarks, "") + text + "\n"
	return definition
}

func (d *definer) scan(op *plan.Scan) *block {
	out := d.read(op.Store, op.Columns)
	out.schema = op.Schema()
	if op.Position != "" {
		out.values, out.folded, out.table = append(out.values, value{phrase: literally("row_number() OVER ()")}), true, nil
	}
	for _, c := range op.Schema()[len(out.values):] { // line, raw and error, which a good record does not have
		out.values, out.table, d.lenient = append(out.values, d.nullOf(c.Type)), nil, true
	}
	return out
}

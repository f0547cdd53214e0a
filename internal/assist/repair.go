package assist

import (
	"slices"
	"strings"

	"millrace/internal/edit"
	"millrace/internal/expr"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/model"
)

// Repair is the obvious way to mend a fault.
type Repair struct {
	Label string
	Apply func() *model.Scenario
}

// fault is a diagnostic with the settings that it is about.
type fault struct {
	model.Diagnostic
	scenario *model.Scenario
	path     []string
	settings model.Value
	offer    kinds.Offer
}

// RepairOf returns the repair for a diagnostic of a scenario, or nil if none is obvious.
func RepairOf(s *model.Scenario, d model.Diagnostic, offers map[string]kinds.Offer) *Repair {
	f := fault{Diagnostic: d, scenario: s, offer: offers[d.Task]}
	switch {
	case d.Connection != "":
		f.path = []string{"connections", d.Connection}
	case edit.Get(s, "processes", d.Task).Shape() != model.Absent && !edit.Exists(s, d.Task):
		f.path = []string{"processes", d.Task}
	case d.Task != "":
		if f.path = edit.Path(s, d.Task); f.path == nil {
			return nil
		}
	}
	f.settings = edit.Get(s, f.path...)
	switch {
	case d.Code == "unknown-key":
		return f.misspeltKey()
	case d.Meant != "" && d.Wrong != "":
		return f.set("Use "+d.Meant, f.settings.With(d.Field, f.respelt()))
	case d.Code == "unused-setting":
		return f.set("Remove it", f.settings.With(d.Field, model.Value{}))
	case d.Code == expr.CodeType && f.isTask():
		return f.conversion()
	case d.Code == "unfilled-column":
		pairing := Pairing{Pairs: f.settings.Get("map"), Keys: f.offer[kinds.StoreSide].Names(), Values: f.offer[kinds.FlowSide].Names(), Implicit: true}
		return f.set("Pair by name", f.settings.With("map", pairing.ByName()))
	case d.Code == "hidden-note" && f.isTask():
		return &Repair{"Show the note", func() *model.Scenario { return edit.FreeNote(s, f.path[1], d.Task) }}
	case d.Code == "dead-end" && f.isTask():
		return f.ending()
	}
	return nil
}

func (f fault) isTask() bool { return len(f.path) > 2 }

func (f fault) set(label string, settings model.Value) *Repair {
	if settings.Equal(f.settings) {
		return nil
	}
	return &Repair{label, func() *model.Scenario { return f.scenario.Set(settings, f.path...) }}
}

// renamed keeps a key's place. It changes nothing if the new key is taken.
func renamed(mapping model.Value, old, key string) model.Value {
	entries := mapping.Entries()
	at := slices.IndexFunc(entries, func(e model.Entry) bool { return e.Key == old })
	if at < 0 || mapping.Get(key).Shape() != model.Absent {
		return mapping
	}
	entries[at].Key = key
	return model.Map(entries...)
}

// within applies a change to the mapping that holds the wrong key: the settings, a group of them, or a store's column.
func (f fault) within(change func(model.Value) model.Value) model.Value {
	field := f.settings.Get(f.Field)
	switch column := field.Get(f.Entry); {
	case f.Field == f.Wrong:
		return change(f.settings)
	case column.Shape() == model.Mapping:
		return f.settings.With(f.Field, field.With(f.Entry, change(column)))
	case field.Get(f.Wrong).Shape() != model.Absent:
		return f.settings.With(f.Field, change(field))
	}
	return f.settings
}

func (f fault) misspeltKey() *Repair {
	if f.Meant != "" {
		if repair := f.set("Use "+f.Meant, f.within(func(v model.Value) model.Value { return renamed(v, f.Wrong, f.Meant) })); repair != nil {
			return repair
		}
	}
	return f.set("Remove it", f.within(func(v model.Value) model.Value { return v.With(f.Wrong, model.Value{}) }))
}

// respelt is the faulty setting with the name that was meant.
func (f fault) respelt() model.Value {
	value, setting := f.settings.Get(f.Field), kinds.Setting{Type: kinds.Words}
	if declared := edit.KindOf(f.settings).Settings; f.isTask() {
		if at := slices.IndexFunc(declared, func(s kinds.Setting) bool { return s.Key == f.Field }); at >= 0 {
			setting = declared[at]
		}
	}
	if value.Shape() != model.Mapping {
		return f.respell(value, setting.Type)
	}
	for _, e := range value.Entries() {
		if f.Entry != "" && e.Key != f.Entry {
			continue
		}
		keyIsColumn := setting.Type == kinds.ColumnTypes || setting.Type == kinds.Renames || setting.Type == kinds.ColumnPairs
		if keys := f.offer[setting.KeysOf]; keyIsColumn && e.Key == f.Wrong && keys.Index(f.Wrong) < 0 && keys.Index(f.Meant) >= 0 {
			return renamed(value, e.Key, f.Meant)
		}
		if e.Value.Shape() == model.Mapping {
			value = value.With(e.Key, e.Value.With("type", f.respell(e.Value.Get("type"), kinds.Words)))
		} else {
			value = value.With(e.Key, f.respell(e.Value, setting.Type))
		}
	}
	return value
}

func (f fault) respell(value model.Value, of kinds.SettingType) model.Value {
	if value.Shape() == model.Sequence {
		items := value.Items()
		for i, item := range items {
			items[i] = f.respell(item, of)
		}
		return model.List(items...)
	}
	text := value.Text()
	switch rest, starts := strings.CutPrefix(text, f.Wrong); {
	case slices.Contains([]kinds.SettingType{kinds.Predicate, kinds.Formula, kinds.Formulas, kinds.Cases, kinds.Query}, of):
		spelling := f.Meant
		if f.Code == expr.CodeUnknownColumn {
			spelling = expr.QuoteName(f.Meant)
		}
		text = respell(text, f.Wrong, spelling)
	case starts && (rest == "" || rest[0] == '(' || of == kinds.Order && rest[0] == ' ' || f.Code == "unknown-task" && rest[0] == '.'):
		text = f.Meant + rest
	case of == kinds.StoreColumn && strings.HasSuffix(text, "."+f.Wrong):
		text = strings.TrimSuffix(text, f.Wrong) + f.Meant
	case of == kinds.StoreColumn && starts && rest[0] == '.':
		text = f.Meant + rest
	}
	if text == value.Text() {
		return value
	}
	return model.Text(text)
}

// conversion puts a convert task on the arrow into a task whose flow has the wrong types for its other side.
func (f fault) conversion() *Repair {
	flow, to := f.offer[kinds.FlowSide], model.Value{}
	consider := func(name string, other plan.Schema, otherName string, fits func(have, want expr.Type) bool) {
		if a, b := flow.Index(name), other.Index(otherName); a >= 0 && b >= 0 && !fits(flow[a].Type, other[b].Type) {
			if _, err := expr.Parse("CAST(CAST(NULL AS "+flow[a].Type.String()+") AS "+other[b].Type.String()+")", expr.Scope{}); err == nil {
				to = to.With(flow[a].Name, model.Text(other[b].Type.String()))
			}
		}
	}
	switch {
	case f.Field == "match":
		for _, pair := range f.settings.Get("match").Entries() {
			consider(pair.Key, f.offer[kinds.ReferenceSide], pair.Value.Text(), func(have, want expr.Type) bool {
				_, ok := expr.Widen(have, want)
				return ok
			})
		}
	case edit.KindOf(f.settings).Class == plan.DataOutput:
		for _, name := range f.offer[kinds.StoreSide].Names() {
			source := name
			if mapped := f.settings.Get("map").Get(name).Text(); mapped != "" {
				source = mapped
			}
			consider(source, f.offer[kinds.StoreSide], name, func(have, want expr.Type) bool {
				_, widens := expr.Widen(have, want)
				return widens || want.Kind == expr.Text || have.Kind == expr.Date && want.Kind == expr.Timestamp
			})
		}
	}
	links := edit.Links(f.Task, f.settings)
	at := slices.IndexFunc(links, func(link edit.Link) bool { return link.Key == "from" })
	if len(to.Entries()) == 0 || at < 0 {
		return nil
	}
	return &Repair{"Insert a convert task", func() *model.Scenario {
		process := f.path[1]
		next, id := edit.AddTask(f.scenario, process, kinds.Named("convert"))
		next, err := edit.Insert(next.Set(to, append(edit.TaskPath(process, id), "to")...), process, id, links[at])
		if err != nil {
			return f.scenario
		}
		return next
	}}
}

// ending writes the rows that go nowhere to a new file.
func (f fault) ending() *Repair {
	exits := edit.Exits(f.settings)
	if len(exits) == 0 {
		return nil
	}
	return &Repair{"Write them to a file", func() *model.Scenario {
		process := f.path[1]
		next, store := edit.AddTargetFile(f.scenario)
		next, id := edit.AddTask(next, process, kinds.Named("output"))
		path, from := edit.TaskPath(process, id), edit.Source{Task: f.Task, Port: exits[0].Port}
		return next.Set(edit.Get(next, path...).With("from", model.Text(from.String())).With("store", model.Text(store)).With("mode", model.Text(string(plan.Replace))), path...)
	}}
}

package advice

import (
	"cmp"
	"slices"
	"strings"

	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/model"
)

// trail follows a column downstream by its name, to see whether the settings on its way can do without it.
type trail struct {
	*design
	known    map[step]outlook
	wordings map[*task]string
}

type step struct {
	exit *plan.Exit
	name string
}

type outlook struct {
	obstacle  *task // one that would break, or mean something else
	dropped   bool  // a select lists the column under drop
	narrowest int   // the fewest columns in a flow that carries it
}

func (o outlook) and(other outlook) outlook {
	return outlook{cmp.Or(o.obstacle, other.obstacle), o.dropped || other.dropped, min(o.narrowest, other.narrowest)}
}

func newTrail(d *design) *trail { return &trail{d, map[step]outlook{}, map[*task]string{}} }

// onward lists the exits by which a column that has come in by an inlet leaves the task.
func (t *task) onward(inlet *plan.Inlet, name string) (exits []*plan.Exit) {
	if t.kind != "union" && t.Class != plan.Scripting && inlet != t.Inlets[0] {
		if t.kind != "join" || t.settings.Get("take").Shape() == model.Mapping || t.Inlets[0].Schema().Index(name) >= 0 {
			return nil
		}
	}
	for _, exit := range t.Exits {
		if exit.Op.Schema().Index(name) >= 0 {
			exits = append(exits, exit)
		}
	}
	return exits
}

func (tr *trail) after(exit *plan.Exit, name string) outlook {
	name = strings.ToLower(name)
	o, ok := tr.known[step{exit, name}]
	if ok {
		return o
	}
	for _, column := range exit.Op.Schema() {
		if !column.Hidden {
			o.narrowest++
		}
	}
	if o.narrowest == 1 {
		o.obstacle = tr.of[exit.Task]
	}
	for _, reader := range exit.Readers {
		t := tr.of[reader.Task]
		if tr.dependsOn(t, name) {
			o.obstacle = t
			break
		}
		o.dropped = o.dropped || t.kind == "select" && lists(t.settings.Get("drop"), name)
		for _, next := range t.onward(reader, name) {
			later := tr.after(next, name)
			if later.dropped && t.kind == "union" { // another flow may still bring a column of that name
				later.obstacle = t
			}
			o = o.and(later)
		}
	}
	tr.known[step{exit, name}] = o
	return o
}

// dependsOn reports whether a task may name a column anywhere but in a select's lists, or go by the places of columns.
func (tr *trail) dependsOn(t *task, name string) bool {
	if t.Class == plan.Scripting || t.kind == "output" && !t.Writes[0].Store.Declared || name == "error" || strings.Contains(name, `"`) {
		return true
	}
	wording, ok := tr.wordings[t]
	if !ok {
		for _, setting := range kinds.Named(t.kind).Settings {
			isList := t.kind == "select" && setting.Type == kinds.Columns
			if !isList && !setting.IsArrow() && setting.Type != kinds.StoreName && setting.Type != kinds.Choice {
				wording += " " + strings.ToLower(allText(t.settings.Get(setting.Key)))
			}
		}
		tr.wordings[t] = wording
	}
	return hasWord(wording, name)
}

func allText(v model.Value) string {
	parts := []string{v.Text()}
	for _, item := range v.Items() {
		parts = append(parts, allText(item))
	}
	for _, entry := range v.Entries() {
		parts = append(parts, entry.Key, allText(entry.Value))
	}
	return strings.Join(parts, " ")
}

func lists(list model.Value, name string) bool {
	return slices.ContainsFunc(edit.Texts(list), func(item string) bool { return strings.EqualFold(item, name) })
}

// forget takes a column that some inputs no longer give out of the lists of the selects after them.
// A select that is then left with nothing to do goes too.
func (d *design) forget(s *model.Scenario, inputs []*task, name string) *model.Scenario {
	seen := map[*plan.Exit]bool{}
	var visit func(exit *plan.Exit)
	visit = func(exit *plan.Exit) {
		if seen[exit] {
			return
		}
		seen[exit] = true
		for _, reader := range exit.Readers {
			t := d.of[reader.Task]
			if t.kind == "select" {
				s = d.unlist(s, t, name)
			}
			for _, next := range t.onward(reader, name) {
				visit(next)
			}
		}
	}
	for _, input := range inputs {
		visit(input.Exit(plan.Main))
	}
	return s
}

// unlist leaves alone a drop that has only just been written.
func (d *design) unlist(s *model.Scenario, t *task, name string) *model.Scenario {
	for _, key := range []string{"keep", "drop"} {
		if lists(t.settings.Get(key), name) {
			rest := slices.DeleteFunc(edit.Texts(edit.Get(s, t.path(key)...)), func(item string) bool { return strings.EqualFold(item, name) })
			s = s.Set(edit.TextList(rest), t.path(key)...)
			if len(rest) == 0 && !t.has("keep") && !t.has("rename") && !d.isQualifiedAfter(t) {
				return edit.DeleteTasks(s, t.process, t.ID)
			}
		}
	}
	return s
}

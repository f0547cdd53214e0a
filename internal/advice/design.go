package advice

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/internal/mention"
	"millrace/internal/plan"
	"millrace/model"
)

// design is a plan with the settings of each task beside it.
type design struct {
	scenario *model.Scenario
	plan     *plan.Plan
	tasks    []*task // each after those that feed it
	of       map[*plan.Task]*task
	mentions []mention.Mention
}

type task struct {
	*plan.Task
	process, kind string
	settings      model.Value
	ops           []plan.Op
}

func survey(s *model.Scenario, p *plan.Plan) (d *design, sound bool) {
	d = &design{scenario: s, plan: p, of: map[*plan.Task]*task{}, mentions: mention.All(s)}
	for _, process := range p.Processes {
		settings := map[string]model.Value{}
		for _, entry := range edit.Tasks(s, process.ID).Entries() {
			settings[entry.Key] = entry.Value
		}
		for _, t := range process.Tasks {
			if t.Broken {
				return nil, false
			}
			d.of[t] = &task{t, process.ID, settings[t.ID].Get("kind").Text(), settings[t.ID], t.Ops()}
			d.tasks = append(d.tasks, d.of[t])
		}
	}
	return d, true
}

// each asks a rule about every task.
func (d *design) each(rule func(*task) *Advice) (found []Advice) {
	for _, t := range d.tasks {
		if a := rule(t); a != nil {
			found = append(found, *a)
		}
	}
	return found
}

// isCounted reports whether a condition, a goal or an evaluator names a task, which must then stay and get the same rows.
func (d *design) isCounted(t *task) bool {
	return slices.ContainsFunc(d.mentions, func(m mention.Mention) bool { return m.Task == t.ID })
}

// soleFeeder returns the task before t, if all that leaves it goes to t by its main exit.
func (d *design) soleFeeder(t *task, inlet int) *task {
	if from := t.Inlets[inlet].From; from.Port == plan.Main && len(from.Readers) == 1 && d.of[from.Task].readers() == 1 {
		return d.of[from.Task]
	}
	return nil
}

func (t *task) readers() (n int) {
	for _, exit := range t.Exits {
		n += len(exit.Readers) + len(exit.Judges)
	}
	return n
}

func (t *task) path(keys ...string) []string { return append(edit.TaskPath(t.process, t.ID), keys...) }

func (t *task) text(key string) string { return t.settings.Get(key).Text() }

func (t *task) has(key string) bool { return kinds.IsSet(t.settings.Get(key)) }

func (t *task) choice(key string) string {
	return kinds.Chosen(kinds.Named(t.kind).Settings, t.settings, key)
}

// canAbort reports whether some row could make the task stop the run.
func (t *task) canAbort() bool {
	return slices.ContainsFunc(t.ops, func(op plan.Op) bool {
		switch op := op.(type) {
		case *plan.Assert, *plan.SQL:
			return true
		case *plan.Scan:
			return !op.Store.Inline
		case *plan.Group:
			return len(op.Aggregates) > 0
		case *plan.Window:
			return slices.ContainsFunc(op.Calls, func(c plan.WindowCall) bool { return len(c.Call.Args) > 0 })
		}
		return false
	})
}

// qualifies reports whether the task's condition may write a column as ID.COLUMN, which ties it to that neighbour.
func (t *task) qualifies(id string) bool {
	if t.kind != "join" && t.kind != "lookup" {
		return false
	}
	where := strings.NewReplacer(`"`, "", " ", "", "\n", "", "\t", "").Replace(strings.ToLower(t.text("where")))
	return strings.Contains(where, strings.ToLower(id)+".")
}

// isQualifiedAfter reports whether a task that reads t calls it by its id.
func (d *design) isQualifiedAfter(t *task) bool {
	return slices.ContainsFunc(t.Exits, func(exit *plan.Exit) bool {
		return slices.ContainsFunc(exit.Readers, func(r *plan.Inlet) bool { return d.of[r.Task].qualifies(t.ID) })
	})
}

const namedInCondition = "A condition names a column by the id of a task that would change, so this is to be done by hand."

// hasWord reports whether text holds word, and not merely as part of a longer name. Both are in lower case.
func hasWord(text, word string) bool {
	isPart := func(r rune, size int) bool {
		return size > 0 && (r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r))
	}
	for from := 0; from < len(text); {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		at += from
		if !isPart(utf8.DecodeLastRuneInString(text[:at])) && !isPart(utf8.DecodeRuneInString(text[at+len(word):])) {
			return true
		}
		from = at + 1
	}
	return false
}

// refeed makes the arrows that leave an exit leave another instead.
func refeed(s *model.Scenario, process string, exit *plan.Exit, to string) *model.Scenario {
	for _, reader := range exit.Readers {
		id := reader.Task.ID
		for _, link := range edit.Links(id, edit.Get(s, edit.TaskPath(process, id)...)) {
			if link.From.Task == exit.Task.ID && strings.EqualFold(link.From.Port, exit.Port) {
				s, _ = edit.Refeed(s, process, link, edit.ParseSource(to)) // refused only for a loop, and `to` is never after a reader
			}
		}
	}
	return s
}

// freeID returns a name that no task or store has.
func freeID(s *model.Scenario, base string) string {
	id := base
	for n := 2; edit.Exists(s, id); n++ {
		id = base + "_" + strconv.Itoa(n)
	}
	return id
}

// settingsOf makes a mapping of keys and texts, given in turn.
func settingsOf(pairs ...string) (v model.Value) {
	for pair := range slices.Chunk(pairs, 2) {
		v = v.With(pair[0], model.Text(pair[1]))
	}
	return v
}

// addAfter puts a new task into the file right after another.
func addAfter(s *model.Scenario, before *task, id string, settings model.Value) *model.Scenario {
	tasks := edit.Tasks(s, before.process).Entries()
	at := slices.IndexFunc(tasks, func(e model.Entry) bool { return e.Key == before.ID })
	return s.Set(model.Map(slices.Insert(tasks, at+1, model.Entry{Key: id, Value: settings})...), "processes", before.process, "tasks")
}

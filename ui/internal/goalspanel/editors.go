package goalspanel

import (
	"slices"
	"strings"

	"millrace/internal/assist"
	"millrace/internal/factor"
	"millrace/internal/kinds"
	"millrace/internal/measure"
	"millrace/internal/plan"
	"millrace/ui/internal/form"
)

func (f *sheet) editor(setting kinds.Setting) form.Editor {
	switch setting.Key {
	case "label":
		return form.Text("a few words")
	case "purpose":
		return form.Text("what is wanted, in a sentence")
	case "stakeholder":
		return form.Suggest("who wants it", f.entries("stakeholders"))
	case "dimension":
		return form.Pick("choose", form.Fixed(setting.Choices...))
	case "role":
		return optional("none", f.entries("roles", "processes", "stores"))
	case "questions":
		return form.List("Add a question", form.Text("what the factors answer"), nil)
	case "measure":
		return form.Pick("choose", measures)
	case "store":
		return optional("none", f.entries("stores"))
	case "parent":
		return form.Pick("choose a store", f.entries("stores"))
	case "column":
		return form.Pick("choose a date or a timestamp", f.columns("store"))
	case "columns":
		return form.List("Add a column", form.Pick("column", f.columns("store")), f.columns("store"))
	case "parent_columns":
		return form.List("Add a column", form.Pick("column", f.columns("parent")), f.columns("parent"))
	case "expr":
		return f.code("sum(amount)", true)
	case "where":
		return f.code("all rows", false)
	case "task":
		return optional("any", f.exits)
	case "process":
		return optional("all", f.entries("processes"))
	case "of":
		return optional("the whole design", f.subjects)
	case "share", "abort":
		return form.Switch
	}
	switch f.draft.Get("measure").Text() {
	case factor.Duration, factor.Freshness:
		return form.Text("a time, such as 5m, 36h or 2d")
	case factor.RejectRate:
		return form.Text("a share, such as 2%")
	}
	return form.Text("a number")
}

// optional picks one of some options, or goes back to none.
func optional(none string, options form.Options) form.Editor {
	return form.Pick(none, func() []form.Option { return append([]form.Option{{Label: none}}, options()...) })
}

func measures() (options []form.Option) {
	for _, m := range factor.Measures {
		option := form.Option{Value: strings.ToLower(m.Key), Label: m.Title}
		if slices.Contains(measure.All, m) {
			option.Label = "Design: " + strings.ToLower(m.Title)
		}
		options = append(options, option)
	}
	return options
}

func (f *sheet) entries(sections ...string) form.Options {
	return func() (options []form.Option) {
		for _, section := range sections {
			options = append(options, form.Entries(f.shell.Scenario().Root().Get(section))...)
		}
		return options
	}
}

func (f *sheet) schema(key string) plan.Schema {
	id := f.draft.Get(key).Text()
	if store := f.shell.Design().Plan.Store(id); store != nil {
		return store.Schema
	}
	return nil
}

func (f *sheet) columns(key string) form.Options {
	return func() []form.Option { return assist.Columns(f.schema(key)) }
}

func (f *sheet) code(hint string, aggregates bool) form.Editor {
	return form.Code(hint, form.ExpressionRows, func() []form.Option { return assist.Quoted(f.schema("store")) },
		func() []form.Option { return assist.Functions(aggregates, false) })
}

// named offers the id of a task, an exit, a store or a process by its label.
func (f *sheet) named(ids []string) (options []form.Option) {
	p := f.shell.Design().Plan
	for _, id := range ids {
		option := form.Option{Value: id}
		owner, port, _ := strings.Cut(id, ".")
		if task, _ := p.Task(owner); task != nil {
			option.Label = strings.TrimSuffix(task.Name()+": "+port, ": ")
		} else if store := p.Store(id); store != nil {
			option.Label = store.Name()
		} else {
			option.Label = f.shell.Scenario().Root().Get("processes").Get(id).Get("label").Text()
		}
		options = append(options, option)
	}
	return options
}

func (f *sheet) exits() []form.Option { return f.named(factor.Exits(f.shell.Design().Plan)) }

func (f *sheet) subjects() []form.Option {
	m, _ := measure.Named(f.draft.Get("measure").Text())
	return append([]form.Option{{Value: "*", Label: "the worst of its parts"}}, f.named(factor.Subjects(f.shell.Design().Plan, m))...)
}

package inspector

import (
	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/plan"
	"millrace/internal/words"
	"millrace/ui/internal/form"
	"millrace/ui/internal/look"
)

const columnsListed = 60

func storeSchema(p *plan.Plan, id string) plan.Schema {
	if store := p.Store(id); store != nil {
		return store.Schema
	}
	return nil
}

func exitSchema(p *plan.Plan, source edit.Source) plan.Schema {
	if task, _ := p.Task(source.Task); task != nil {
		if exit := task.Exit(source.Port); exit != nil {
			return exit.Op.Schema()
		}
	}
	return nil
}

// columnsOf offers the columns of a schema of the latest plan.
func (in *inspector) columnsOf(find func(*plan.Plan) plan.Schema) form.Options {
	return func() []form.Option {
		var options []form.Option
		for _, column := range find(in.shell.Design().Plan) {
			if !column.Hidden {
				options = append(options, form.Option{Value: column.Name, Detail: column.Type.String()})
			}
		}
		return options
	}
}

// entriesOf offers the entries at a path of the latest scenario.
func (in *inspector) entriesOf(path ...string) form.Options {
	return func() []form.Option {
		var options []form.Option
		for _, e := range edit.Get(in.shell.Scenario(), path...).Entries() {
			options = append(options, form.Option{Value: e.Key, Label: edit.Label(e.Key, e.Value)})
		}
		return options
	}
}

// listColumns ends a page with the columns that leave an exit.
func (in *inspector) listColumns(p *page, heading string, source edit.Source) {
	footer, columns := look.Column(4), in.columnsOf(func(p *plan.Plan) plan.Schema { return exitSchema(p, source) })
	p.footer = footer
	p.refresh = func() {
		all := columns()
		if footer.Objects = nil; len(all) == 0 {
			return
		}
		footer.Objects = append(footer.Objects, look.Heading(heading))
		for _, c := range all[:min(len(all), columnsListed)] {
			footer.Objects = append(footer.Objects,
				look.Row(8, look.Grow(look.NewText(c.Value, look.Body, draw.Ink, look.Elided)), look.NewText(c.Detail, look.Small, draw.Muted, look.Natural)))
		}
		if more := len(all) - columnsListed; more > 0 {
			footer.Objects = append(footer.Objects, look.NewText("and "+words.Count(more, "more column"), look.Small, draw.Muted, look.Elided))
		}
	}
}

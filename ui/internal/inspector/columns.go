package inspector

import (
	"millrace/internal/assist"
	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/kinds"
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
	return func() []form.Option { return assist.Columns(find(in.shell.Design().Plan)) }
}

// entriesOf offers the entries at a path of the latest scenario.
func (in *inspector) entriesOf(path ...string) form.Options {
	return func() []form.Option { return form.Entries(edit.Get(in.shell.Scenario(), path...)) }
}

// listColumns ends a page with the columns that leave an exit, or while those are not known, with those that come to its task.
func (in *inspector) listColumns(p *page, heading string, source edit.Source) {
	footer, columns := look.Column(4), in.columnsOf(func(p *plan.Plan) plan.Schema { return exitSchema(p, source) })
	p.footer = footer
	p.refresh = func() {
		all, heading := columns(), heading
		if len(all) == 0 {
			all, heading = assist.Columns(in.shell.Design().Offers[source.Task][kinds.FlowSide]), "Columns that come in"
		}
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

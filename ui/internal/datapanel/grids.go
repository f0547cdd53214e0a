package datapanel

import (
	"fmt"

	"millrace/internal/expr"
	"millrace/internal/probe"
	"millrace/internal/words"
	"millrace/ui/internal/look"
)

func cellOf(v expr.Value) look.Cell {
	if v.IsNull() {
		return look.Cell{Text: "NULL", Faint: true}
	}
	return look.Cell{Text: v.String()}
}

func showRows(grid *look.Grid, p *probe.Preview) {
	columns := make([]look.GridColumn, len(p.Schema))
	for i, c := range p.Schema {
		columns[i] = look.GridColumn{Name: c.Name, Detail: c.Type.String(), Numeric: c.Type.IsNumber()}
		if nulls := p.Profiles[i].Nulls; nulls > 0 {
			columns[i].Detail += " · " + words.Count(nulls, "NULL")
		}
	}
	grid.Set(columns, len(p.Rows), func(row, column int) look.Cell { return cellOf(p.Rows[row][column]) })
}

func showProfile(grid *look.Grid, p *probe.Preview) {
	columns := []look.GridColumn{{Name: "Column"}, {Name: "Type"}, {Name: "NULLs", Numeric: true}, {Name: "Distinct", Numeric: true}, {Name: "Least"}, {Name: "Greatest"}}
	grid.Set(columns, len(p.Schema), func(row, column int) look.Cell {
		c, profile := p.Schema[row], p.Profiles[row]
		nulls := look.Cell{Text: "0", Faint: true}
		if profile.Nulls > 0 {
			nulls = look.Cell{Text: fmt.Sprintf("%s (%.3g%%)", words.Number(int64(profile.Nulls)), 100*float64(profile.Nulls)/float64(len(p.Rows)))}
		}
		return []look.Cell{{Text: c.Name}, {Text: c.Type.String(), Faint: true}, nulls, {Text: words.Number(int64(profile.Distinct))}, cellOf(profile.Least), cellOf(profile.Most)}[column]
	})
}

package page

import (
	"slices"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// sortRows orders rows by all their columns. It goes a column at a time, over copies of the values that lie side by
// side: after a random run the rows themselves are all over the memory, and comparing them would mostly wait for it.
func sortRows(rows []plan.Row) {
	if len(rows) < 2 {
		return
	}
	cells := make([]cell, len(rows))
	for i := range cells {
		cells[i].row = i
	}
	sortFrom(0, cells, rows)
	unsorted := slices.Clone(rows)
	for i := range cells {
		rows[i] = unsorted[cells[i].row]
	}
}

type cell struct {
	value expr.Value
	row   int
}

// sortFrom sorts the cells of rows that are equal before a column.
func sortFrom(column int, cells []cell, rows []plan.Row) {
	if len(cells) < 2 || column == len(rows[0]) {
		return
	}
	for i := range cells {
		cells[i].value = rows[cells[i].row][column]
	}
	slices.SortFunc(cells, func(a, b cell) int { return expr.Compare(a.value, b.value) })
	for len(cells) > 0 {
		ties := 1
		for ties < len(cells) && expr.Compare(cells[0].value, cells[ties].value) == 0 {
			ties++
		}
		sortFrom(column+1, cells[:ties], rows)
		cells = cells[ties:]
	}
}

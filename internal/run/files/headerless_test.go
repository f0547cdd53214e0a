package files

import (
	"testing"

	"millrace/internal/plan"
)

func headerless(t *testing.T, content string) *plan.File {
	t.Helper()
	file := saved(t, "in.csv", content)
	file.Headerless = true
	return file
}

func TestReadingWithoutAHeader(t *testing.T) {
	for _, content := range []string{"1,Ann,2.5\n2,Bob,3\n", "\ufeff\r\n1;Ann;2,5\r\n2;Bob;3", "1\tAnn\t2.5\n2\tBob\t3\n"} {
		file := headerless(t, content)
		wantRecords(t, declare(file, "id:int name:text price:float"), "1|Ann|2.5", "2|Bob|3")
		wantRecords(t, guessed(t, file, "column1:int column2:text column3:decimal(18,1)"), "1|Ann|2.5", "2|Bob|3.0")
	}
	wantRecords(t, declare(headerless(t, ""), "id:int name:text"))
	wantRecords(t, declare(headerless(t, "1\n2,Bob\n"), "id:int name:text"), "!1: the record has 1 cell where the store has 2", "2|Bob")

	titled, one := headerless(t, "Staff\n1,Ann\nx,Bob\n"), 1
	titled.Skip = &one
	wantRecords(t, declare(titled, "id:int name:text"), "1|Ann", "!3")

	wantRefusal(t, declare(saved(t, "in.csv", "1,Ann\n2,Bob\n"), "id:int name:text"), "header: false")
}

func TestWritingWithoutAHeader(t *testing.T) {
	store := declare(headerless(t, ""), "id:int name:text")
	check(t, write(store, true, nil, "1|Ann"))
	wantContent(t, store.File, "1,Ann\n")
	check(t, write(store, false, nil, "2|a;b", "3|Cy"))
	check(t, write(store, true, func(row plan.Row) (plan.Row, bool) { return row, row[0].Int() != 3 }, "4|Di"))
	wantContent(t, store.File, "2,a;b\n4,Di\n")
}

package files

import (
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestWorkbookAsPeopleMakeIt(t *testing.T) {
	for is1904, serial := range map[bool]float64{false: 45385, true: 43923} {
		book := excelize.NewFile()
		check(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &is1904}))
		check(t, book.SetCellStr("Sheet1", "A1", "Read me first"))
		must(book.NewSheet("Shops"))
		for at, row := range map[string][]any{
			"B1": {"Shops by town"},
			"B3": {"Zip", "Opened ", "Rent", "Open"},
			"B4": {5021, serial, 0.30000000000000004, true},
			"B6": {50667, serial + 1, 1200.5, false},
		} {
			check(t, book.SetSheetRow("Shops", at, &row))
		}
		check(t, book.SetCellStyle("Shops", "B4", "B6", must(book.NewStyle(&excelize.Style{CustomNumFmt: new("00000")}))))
		check(t, book.SetCellStyle("Shops", "C4", "C6", must(book.NewStyle(&excelize.Style{NumFmt: 14}))))
		check(t, book.SetCellStyle("Shops", "D4", "D6", must(book.NewStyle(&excelize.Style{CustomNumFmt: new(`[Red]0.00 "days"`)}))))
		file := saved(t, "in.xlsx", must(book.WriteToBuffer()).String())
		store := guessed(t, file, "Zip:text Opened:date Rent:decimal(18,1) Open:bool")
		want := []string{"05021|2024-04-03|0.3|true", "50667|2024-04-04|1200.5|false", "007|2024-04-05|1.0|∅"}
		wantRecords(t, store, want[:2]...)
		check(t, write(store, true, nil, want[2]))
		wantRecords(t, store, want...)
		wantRecords(t, declare(file, "rent:int"), "!4: rent:", "!6", "1")

		other := *file
		other.Sheet = "Totals"
		wantRefusal(t, declare(&other, "n:int"), "no sheet Totals")
		check(t, write(declare(&other, "n:int"), true, nil, "1", "2"))
		check(t, write(declare(&other, "n:int"), false, nil, "3"))
		wantRecords(t, declare(&other, "n:int"), "3")
		wantRecords(t, store, want...)
	}
	typed := excelize.NewFile()
	check(t, typed.SetSheetCol("Sheet1", "A1", &[]any{"n", 7, "1.200"}))
	guessed(t, saved(t, "in.xlsx", must(typed.WriteToBuffer()).String()), "n:text")
	wantRefusal(t, declare(saved(t, "in.xlsx", "a,b\n"), "a:int"), "in.xlsx", "not an xlsx workbook")
}

func TestWorkbookTextIsNoFormula(t *testing.T) {
	store := target(t, "t.xlsx", "a:text b:decimal(8,2) c:date")
	check(t, write(store, false, nil, "=1+1|2.50|2024-04-03", "a\x01b|∅|∅"))
	check(t, write(store, true, nil, "=2+2|3.00|2024-04-04", "a\x01b|∅|∅"))
	wantRecords(t, store, "=1+1|2.50|2024-04-03", "a\x01b|∅|∅", "=2+2|3.00|2024-04-04", "a\x01b|∅|∅")
	book := must(excelize.OpenFile(store.File.Path))
	for name, want := range map[string]string{"A2": "=1+1", "A4": "=2+2", "B2": "2.50", "C4": "2024-04-04"} {
		if got, formula := must(book.GetCellValue("Sheet1", name)), must(book.GetCellFormula("Sheet1", name)); got != want || formula != "" {
			t.Errorf("%s has %q and the formula %q, want %q", name, got, formula, want)
		}
	}
	check(t, book.Close())
}

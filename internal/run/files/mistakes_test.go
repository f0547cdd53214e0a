package files

import (
	"archive/zip"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestBinaryFilesAreNamed(t *testing.T) {
	for content, advice := range map[string]string{
		"PK\x03\x04\x14\x00":       "unpack",
		"\xd0\xcf\x11\xe0\xa1\xb1": "again as .xlsx",
		"SQLite format 3\x00":      "driver: sqlite",
		"12345678DUCK@\x00\x00":    "driver: duckdb",
	} {
		wantRefusal(t, declare(saved(t, "in.dat", content), "a:int"), "in.dat", advice)
	}
	wantRecords(t, declare(saved(t, "in.csv", "GOOSE_1,DUCK\n1,2\n"), "duck:int"), "2")
}

func TestTextIsNotWrittenUnderAnotherFormatsName(t *testing.T) {
	for name, advice := range map[string]string{"out.XLS": ".xlsx", "out.ods": ".xlsx", "out.sqlite": "connection"} {
		wantError(t, write(declare(saved(t, name, ""), "a:int"), false, nil, "1"), name, advice)
	}
}

func TestFaultySheetNames(t *testing.T) {
	for _, name := range []string{"2024/25", "'Q1'", strings.Repeat("x", 32)} {
		file := saved(t, "out.xlsx", "")
		file.Sheet = name
		wantError(t, write(declare(file, "a:int"), false, nil, "1"), "a sheet cannot be called "+name)
	}
}

func TestTimesFinerThanAMicrosecond(t *testing.T) {
	file := saved(t, "in.csv", "at\n2024-01-01T10:00:00.1234560Z\n2024-01-01T10:00:00.1234567Z\n")
	wantRecords(t, declare(file, "at:timestamp"), "2024-01-01 10:00:00.123456", `!3: at: "2024-01-01T10:00:00.1234567Z" is finer than a microsecond`)
}

func TestChangedWorkbooksAreRecalculated(t *testing.T) {
	const chain = "xl/calcChain.xml"
	for _, adding := range []bool{true, false} {
		file, book := saved(t, "out.xlsx", ""), excelize.NewFile()
		check(t, book.SetSheetCol("Sheet1", "A1", &[]string{"a", "1"}))
		check(t, book.SetCellFormula("Sheet1", "B1", "SUM(A:A)"))
		book.Pkg.Store(chain, []byte(`<calcChain xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><c r="B1" i="1"/></calcChain>`))
		check(t, os.WriteFile(file.Path, must(book.WriteToBuffer()).Bytes(), 0o600))
		check(t, write(declare(file, "a:int"), adding, nil, "2"))

		book = must(excelize.OpenFile(file.Path))
		if always := must(book.GetCalcProps()).FullCalcOnLoad; always == nil || !*always {
			t.Errorf("adding %v: the formulas would keep their old values", adding)
		}
		check(t, book.Close())
		archive := must(zip.OpenReader(file.Path))
		if listed := slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == chain }); listed != adding {
			t.Errorf("adding %v: the formula is listed: %v", adding, listed)
		}
		check(t, archive.Close())
	}
}

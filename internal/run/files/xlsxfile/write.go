package xlsxfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run/files/cell"
	"millrace/internal/run/files/table"
	"millrace/internal/run/stream"
	"millrace/internal/words"
)

var errFull = fmt.Errorf("a sheet holds at most %s rows; write CSV or Parquet instead", words.Number(excelize.TotalRows))

// book is a workbook that is being changed, and how its columns are written.
type book struct {
	file          *excelize.File
	sheet, staged string
	epoch         time.Time
	columns       []cell.Column
	styles        []int // for each column's numbers or dates
	nullStyle     int
	row           int // the last one written
}

func (b *book) makeStyles() (err error) {
	add := func(code string) (id int) {
		if err == nil {
			id, err = b.file.NewStyle(&excelize.Style{CustomNumFmt: &code})
		}
		return id
	}
	b.styles = make([]int, len(b.columns))
	for i := range b.columns {
		switch t := b.columns[i].Type; {
		case t.Kind == expr.Date:
			b.styles[i] = add("yyyy-mm-dd")
		case t.Kind == expr.Timestamp:
			b.styles[i] = add("yyyy-mm-dd hh:mm:ss")
		case t.Kind == expr.Int || t.Kind == expr.Decimal:
			b.styles[i] = add(strings.TrimSuffix("0."+strings.Repeat("0", min(int(t.Scale), 30)), "."))
		}
	}
	b.nullStyle = add(nullFormat)
	return err
}

// cell gives a number or a date where a spreadsheet holds it exactly, and text otherwise. It never gives a formula.
func (b *book) cell(i int, v expr.Value) (excelize.Cell, error) {
	column := &b.columns[i]
	switch {
	case v.IsNull():
		return excelize.Cell{}, nil
	case v.Kind() == expr.Bool:
		return excelize.Cell{Value: v.IsTrue()}, nil
	case v.Kind() == expr.Float:
		return excelize.Cell{Value: v.Float(), StyleID: b.styles[i]}, column.Distinct(v)
	case column.Type.IsNumber() && isExact(v.String()):
		number, err := strconv.ParseFloat(v.String(), 64)
		return excelize.Cell{Value: number, StyleID: b.styles[i]}, cmp.Or(err, column.Distinct(v))
	case column.Type.IsTime() && column.Format == nil && (column.Calendar == "" || column.Calendar == time.DateOnly):
		t := v.Time()
		if serial := float64(t.UnixMilli()-b.epoch.UnixMilli()) / millisPerDay; serial >= 61 && t.Nanosecond()%1e6 == 0 {
			return excelize.Cell{Value: serial, StyleID: b.styles[i]}, column.Distinct(v)
		}
	}
	text := string(column.Append(nil, v))
	if len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
		return excelize.Cell{}, fmt.Errorf("column %s holds a text longer than the %s characters of a cell", column.Name, words.Number(excelize.TotalCellChars))
	}
	return excelize.Cell{Value: text}, column.Distinct(v)
}

func isExact(number string) bool {
	whole, fraction, _ := strings.Cut(number, ".")
	return len(strings.TrimLeft(whole+strings.TrimRight(fraction, "0"), "-0")) <= shownDigits
}

// cells starts the next row.
func (b *book) cells(row plan.Row) ([]excelize.Cell, error) {
	if b.row++; b.row > excelize.TotalRows {
		return nil, errFull
	}
	cells := make([]excelize.Cell, len(row))
	for i, v := range row {
		var err error
		if cells[i], err = b.cell(i, v); err != nil {
			return nil, err
		}
	}
	if !slices.ContainsFunc(row, func(v expr.Value) bool { return !v.IsNull() }) {
		cells[0].StyleID = b.nullStyle
	}
	return cells, nil
}

func (b *book) Close() error {
	out, err := os.Create(b.staged)
	if err != nil {
		return cmp.Or(err, b.file.Close())
	}
	return cmp.Or(b.file.Write(out), out.Sync(), out.Close(), b.file.Close())
}

// fresh streams rows into a sheet that starts empty.
type fresh struct {
	book
	rows *excelize.StreamWriter
}

// Create starts the store's sheet anew, and keeps the other sheets of a workbook that is there.
func (Format) Create(request table.Request, staged string) (stream.Sink, error) {
	if request.File.Gzip {
		return nil, errors.New("a workbook is compressed already; leave out the .gz")
	}
	w := &fresh{book: book{staged: staged, columns: request.Columns, row: request.Skip() + 1}}
	if err := w.load(request); err != nil {
		return nil, err
	}
	if err := w.start(request.ColumnNames()); err != nil {
		_ = w.file.Close()
		return nil, err
	}
	return w, nil
}

func (w *fresh) load(request table.Request) error {
	existing, err := openWorkbook(request.Path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, table.ErrEmpty) {
		w.file, w.sheet, w.epoch = excelize.NewFile(), cmp.Or(request.File.Sheet, "Sheet1"), new(workbook).epoch()
		return w.file.SetSheetName("Sheet1", w.sheet)
	}
	if err != nil {
		return err
	}
	defer existing.close()
	w.sheet, w.epoch = cmp.Or(request.File.Sheet, existing.sheets[0].name), existing.epoch()
	if r, err := existing.choose(request); err == nil {
		w.sheet = r.name
	}
	if w.file, err = excelize.OpenFile(request.Path); err != nil {
		return errNoWorkbook
	}
	_, err = w.file.NewSheet(w.sheet)
	return err
}

func (w *fresh) start(names []string) error {
	bold, err := w.file.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	if err = cmp.Or(err, w.makeStyles()); err != nil {
		return err
	}
	if w.rows, err = w.file.NewStreamWriter(w.sheet); err != nil {
		return err
	}
	header := make([]excelize.Cell, len(names))
	for i, name := range names {
		header[i] = excelize.Cell{Value: name, StyleID: bold}
		width := 14
		if kind := w.columns[i].Type.Kind; kind == expr.Text || kind == expr.Timestamp {
			width = 20
		}
		if err := w.rows.SetColWidth(i+1, i+1, float64(min(max(width, len(name)+2), 60))); err != nil {
			return err
		}
	}
	frozen := &excelize.Panes{Freeze: true, YSplit: w.row, TopLeftCell: cellName(0, w.row+1), ActivePane: "bottomLeft"}
	return cmp.Or(w.rows.SetPanes(frozen), w.put(header))
}

func (w *fresh) Write(row plan.Row) error {
	cells, err := w.cells(row)
	if err != nil {
		return err
	}
	return w.put(cells)
}

func (w *fresh) put(cells []excelize.Cell) error {
	values := make([]any, len(cells))
	for i, c := range cells {
		if c != (excelize.Cell{}) {
			values[i] = c
		}
	}
	return w.rows.SetRow(cellName(0, w.row), values)
}

func (w *fresh) Close() error { return cmp.Or(w.rows.Flush(), w.book.Close()) }

func cellName(column, row int) string {
	name, _ := excelize.CoordinatesToCellName(column+1, row) // the call that gets an empty name reports it
	return name
}

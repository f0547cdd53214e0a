package xlsxfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run/files/cell"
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
		switch t := b.columns[i].Type; t.Kind {
		case expr.Date:
			b.styles[i] = add("yyyy-mm-dd")
		case expr.Timestamp:
			b.styles[i] = add("yyyy-mm-dd hh:mm:ss")
		case expr.Int, expr.Decimal:
			b.styles[i] = add(strings.TrimSuffix("0."+strings.Repeat("0", min(int(t.Scale), 30)), "."))
		}
	}
	b.nullStyle = add(nullFormat)
	return err
}

// recalculateOnOpening keeps a spreadsheet from showing what its formulas gave for the old rows.
func (b *book) recalculateOnOpening() error {
	always := true
	return b.file.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: &always})
}

// content is a cell as the file stores it.
type content struct {
	kind  byte // 0 for an empty cell
	text  string
	style int
}

const (
	numberKind = 'n'
	boolKind   = 'b'
	textKind   = 's'
)

// cell gives a number or a date where a spreadsheet holds it exactly, and text otherwise. It never gives a formula.
func (b *book) cell(i int, v expr.Value) (content, error) {
	column := &b.columns[i]
	switch {
	case v.IsNull():
		return content{}, nil
	case v.Kind() == expr.Bool:
		return content{kind: boolKind, text: strconv.FormatInt(v.Int(), 10)}, column.Distinct(v)
	case v.Kind() == expr.Float:
		return content{numberKind, strconv.FormatFloat(v.Float(), 'G', -1, 64), b.styles[i]}, column.Distinct(v)
	case column.Type.IsNumber() && isExact(v.String()):
		return content{numberKind, v.String(), b.styles[i]}, column.Distinct(v)
	case column.Type.IsTime() && column.Format == nil && (column.Calendar == "" || column.Calendar == time.DateOnly):
		t := v.Time()
		if serial := float64(t.UnixMilli()-b.epoch.UnixMilli()) / millisPerDay; serial >= 61 && t.Nanosecond()%1e6 == 0 {
			return content{numberKind, strconv.FormatFloat(serial, 'f', -1, 64), b.styles[i]}, column.Distinct(v)
		}
	}
	text := escape(string(column.Append(nil, v)))
	if len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
		return content{}, fmt.Errorf("column %s holds a text longer than the %s characters of a cell", column.Name, words.Number(excelize.TotalCellChars))
	}
	return content{kind: textKind, text: text}, column.Distinct(v)
}

// escape spells the characters that XML lacks as _x0001_, and guards text that already looks like that.
func escape(text string) string {
	var out strings.Builder
	for i, r := range text {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xfffe || r == 0xffff ||
			strings.HasPrefix(text[i:], "_x") && escapedCharacter.MatchString(text[i:min(i+6, len(text))]+"_") {
			fmt.Fprintf(&out, "_x%04X_", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isExact(number string) bool {
	whole, fraction, _ := strings.Cut(number, ".")
	return len(strings.TrimLeft(whole+strings.TrimRight(fraction, "0"), "-0")) <= shownDigits
}

// cells starts the next row.
func (b *book) cells(row plan.Row) ([]content, error) {
	if b.row++; b.row > excelize.TotalRows {
		return nil, errFull
	}
	cells := make([]content, len(row))
	for i, v := range row {
		var err error
		if cells[i], err = b.cell(i, v); err != nil {
			return nil, err
		}
	}
	if !slices.ContainsFunc(row, func(v expr.Value) bool { return !v.IsNull() }) {
		cells[0].style = b.nullStyle
	}
	return cells, nil
}

func cellName(column, row int) string {
	name, _ := excelize.CoordinatesToCellName(column+1, row) // the call that gets an empty name reports it
	return name
}

package form

import (
	"encoding/csv"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/draw"
	"millrace/model"
	"millrace/ui/internal/look"
)

const (
	cellWidth = 112
	// sheetPage is how many rows have fields at a time.
	sheetPage = 40
)

// Sheet edits rows of cells. An empty cell is NULL, and Enter goes down, to a new row if need be.
type Sheet struct {
	Content  fyne.CanvasObject
	OnEscape func()

	columns []Option
	rows    [][]model.Value
	first   int // the row at the top of the page
	lines   *fyne.Container
	fields  [][]*Entry
	scroll  *container.Scroll
	pages   *fyne.Container
}

// NewSheet returns a sheet that holds a list of rows.
func NewSheet(columns []Option, rows model.Value) *Sheet {
	s := &Sheet{columns: columns, lines: look.Column(3)}
	for _, row := range rows.Items() {
		s.add(row.Items())
	}
	s.add(nil)
	s.scroll = container.NewScroll(look.Pad(0, 2, s.lines))
	turn := func(by int) func() { return func() { s.GoTo(max(0, min(len(s.rows)-1, s.first+by*sheetPage)), 0) } }
	s.pages = look.Row(0, look.Tool("left", "Earlier rows", turn(-1)), look.Tool("right", "Later rows", turn(1)))
	paste := look.NewButton("copy", "Paste rows", func() { s.Paste(fyne.CurrentApp().Clipboard().Content()) })
	paste.Tip = "Add the rows copied from a spreadsheet"
	s.Content = look.Column(6, look.Sized(min(860, float32(len(columns))*(cellWidth+3)+48), 280, s.scroll),
		look.Row(4, look.NewButton("plus", "Add a row", func() { s.GoTo(len(s.rows), 0) }), paste, look.Grow(), s.pages))
	s.show()
	return s
}

func (s *Sheet) add(cells []model.Value) {
	row := slices.Repeat([]model.Value{model.NullValue()}, len(s.columns))
	copy(row, cells)
	s.rows = append(s.rows, row)
}

func isBlank(row []model.Value) bool {
	return !slices.ContainsFunc(row, func(cell model.Value) bool { return cell.Shape() != model.Null })
}

func (s *Sheet) filled() [][]model.Value {
	end := len(s.rows)
	for end > 0 && isBlank(s.rows[end-1]) {
		end--
	}
	return s.rows[:end]
}

// Value returns the rows, less the blank ones at the end.
func (s *Sheet) Value() model.Value {
	var rows []model.Value
	for _, row := range s.filled() {
		rows = append(rows, model.List(row...))
	}
	return model.List(rows...)
}

func cellOf(text string) model.Value {
	if text == "" {
		return model.NullValue()
	}
	return model.Text(text)
}

// Paste adds rows whose cells are separated by tabs, or else by commas.
func (s *Sheet) Paste(text string) {
	reader := csv.NewReader(strings.NewReader(text))
	if reader.LazyQuotes, reader.FieldsPerRecord = true, -1; strings.Contains(text, "\t") {
		reader.Comma = '\t'
	}
	records, _ := reader.ReadAll() // with lazy quotes and any number of fields, any text reads
	s.rows = s.filled()
	for _, record := range records {
		var cells []model.Value
		for _, cell := range record {
			cells = append(cells, cellOf(cell))
		}
		s.add(cells)
	}
	s.GoTo(len(s.rows), 0)
}

// GoTo puts the cursor in a cell. The row after the last is added.
func (s *Sheet) GoTo(row, column int) {
	if first := row - row%sheetPage; row >= len(s.rows) || first != s.first {
		if s.first = first; row >= len(s.rows) {
			s.add(nil)
		}
		s.show()
	}
	if column < len(s.columns) {
		Focus(s.fields[row-s.first][column])
	}
	if row == len(s.rows)-1 {
		s.scroll.ScrollToBottom()
	}
}

func (s *Sheet) show() {
	header := look.Row(3)
	for _, column := range s.columns {
		header.Add(look.Sized(cellWidth, 0, look.Pad(4, 0, look.Column(0, look.NewText(column.Value, look.Bold, draw.Ink, look.Elided), Caption(column.Detail)))))
	}
	s.lines.Objects, s.fields, s.pages.Hidden = []fyne.CanvasObject{header}, nil, len(s.rows) <= sheetPage
	for r := s.first; r < min(len(s.rows), s.first+sheetPage); r++ {
		line, fields := look.Row(3), []*Entry{}
		for c, cell := range s.rows[r] {
			entry := NewEntry(cell.Text(), "NULL", func(text string) { s.rows[r][c] = cellOf(text) })
			entry.OnSubmitted, entry.OnEscape = func(string) { s.GoTo(r+1, 0) }, func() { s.OnEscape() }
			line.Add(look.Sized(cellWidth, 0, look.Field(entry)))
			fields = append(fields, entry)
		}
		line.Add(newOpener("close", func() {
			s.rows = slices.Delete(s.rows, r, r+1)
			s.show()
		}))
		s.lines.Objects, s.fields = append(s.lines.Objects, line), append(s.fields, fields)
	}
	s.lines.Refresh()
	s.scroll.Refresh()
}

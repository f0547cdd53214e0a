package csvfile

import (
	"cmp"
	"strings"

	"millrace/internal/run/files/table"
)

// Layout is a file's dialect, and where its columns are.
type Layout struct {
	Separator        string
	Padded           bool // spaces follow each separator
	LineEnd, Newline string
	Preamble         string // the text up to the first record
	Slots            []int  // for each cell of a record, its column or -1
	Fewest           int    // cells that a record must have
}

// LayoutOf reads the head of a file.
func LayoutOf(request table.Request) (*Layout, error) {
	r, err := open(request)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return &Layout{r.separator, r.padded, r.blocks.LineEnd, r.blocks.Newline, strings.Clone(r.preamble), r.slots, r.fewest}, nil
}

// NewLayout returns the layout of the file that Create starts.
func NewLayout(request table.Request) (*Layout, error) {
	l := &Layout{Separator: usualSeparator(request.File), LineEnd: "\n", Newline: "\n", Fewest: len(request.Columns)}
	for i := range request.Columns {
		l.Slots = append(l.Slots, i)
	}
	l.Preamble = strings.Repeat("\n", request.Skip())
	if !request.File.Headerless {
		w := newWriter(nil, syntax{separator: l.Separator}, nil, l.Slots, "")
		w.putHeader(request.ColumnNames())
		l.Preamble += string(w.line) + "\n"
	}
	return l, cmp.Or(checkEnding(request.File), checkSeparator(l.Separator))
}

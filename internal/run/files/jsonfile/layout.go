package jsonfile

import (
	"millrace/internal/plan"
	"millrace/internal/run/files/table"
)

// Layout is where a file has its records, and they their columns. Paths are dotted.
type Layout struct {
	ByLine bool
	Record string
	Paths  []string
}

// LayoutOf reads the head of a file.
func LayoutOf(request table.Request) (*Layout, error) {
	r, err := open(request)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return &Layout{r.byLine, r.record, r.paths}, nil
}

// NewLayout returns the layout of the file that Create starts.
func NewLayout(request table.Request) *Layout {
	l := &Layout{Record: dotted(request.File.Record)}
	l.ByLine = request.File.Format == plan.JSONLines && l.Record == ""
	for i := range request.Columns {
		l.Paths = append(l.Paths, pathOf(&request.Columns[i]))
	}
	return l
}

package csvfile

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"millrace/internal/plan"
	"millrace/internal/run/files/cell"
	"millrace/internal/run/files/table"
	"millrace/internal/run/files/textfile"
)

// reading is the start of a file as it looks with one separator.
type reading struct {
	syntax
	header  table.Header
	problem string     // in the header's quotes
	below   [][]string // the rows after the header
	start   int        // where the header starts
	end     int        // where the records start
	matches int        // of the wanted names
	regular int        // rows as wide as the header, when that has several cells
}

// detect finds the separator and the header in the text at the start of a file.
func detect(request table.Request, text string, lineEnd byte) (*reading, error) {
	separators := []string{",", ";", "\t", "|"}
	if usual := usualSeparator(request.File); usual != "," {
		separators = slices.Insert(separators, 0, usual)
	}
	body := text
	if line, rest := textfile.CutLine(text, lineEnd); strings.HasPrefix(strings.ToLower(line), "sep=") && utf8.RuneCountInString(line) == len("sep=;") {
		separators, body = []string{line[len("sep="):]}, rest
	}
	if request.File.Separator != "" {
		separators = []string{usualSeparator(request.File)}
	}
	if err := checkSeparator(separators[0]); err != nil {
		return nil, err
	}
	if request.Skip() > 0 {
		body = text
		for i := 0; i < request.Skip() && body != ""; i++ {
			_, body = textfile.CutLine(body, lineEnd)
		}
	}
	var best *reading
	for _, separator := range separators {
		r := read(request, body, syntax{separator: separator, lineEnd: lineEnd})
		if r != nil && r.isPadded(body) {
			r = read(request, body, syntax{separator, lineEnd, true})
		}
		if r != nil && (best == nil || r.compare(best) > 0) {
			best = r
		}
	}
	switch {
	case best == nil && request.Skip() > 0 && strings.TrimSpace(text) != "":
		return nil, fmt.Errorf("it has no header after line %d; check the store's skip", request.Skip())
	case best == nil:
		return nil, table.ErrEmpty
	case best.problem != "":
		return nil, fmt.Errorf("in its header, %s", best.problem)
	case !utf8.ValidString(body[best.start:best.end]):
		return nil, errors.New("its header is not text in the file's encoding; give the store an encoding, such as windows-1252")
	}
	if len(separators) > 1 && best.hasDecimalCommas() {
		best.separator = ";"
	}
	best.end += len(text) - len(body)
	return best, nil
}

// usualSeparator is the declared separator, or the one that goes with the file's name and decimal mark.
func usualSeparator(file *plan.File) string {
	switch strings.ToLower(file.Separator) {
	case "":
	case "tab", `\t`:
		return "\t"
	default:
		return file.Separator
	}
	switch extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(file.Path), ".gz")); {
	case extension == ".tsv" || extension == ".tab":
		return "\t"
	case extension == ".psv":
		return "|"
	case file.Decimal == ",":
		return ";"
	}
	return ","
}

func checkSeparator(separator string) error {
	if strings.ContainsAny(separator, "\"\r\n") {
		return fmt.Errorf("%q cannot be a separator, as it has a quote or a line end", separator)
	}
	return nil
}

func read(request table.Request, text string, s syntax) *reading {
	var rows [][]string
	var problems []string
	var cells []cell.Cell
	starts := []int{0}
	for rest := text; rest != "" && len(rows) < table.SampleRows; {
		var problem string
		from := rest
		cells, rest, problem = s.split(rest, cells[:0])
		row := make([]string, len(cells))
		for i := range cells {
			row[i] = cells[i].Text
		}
		if problem != "" {
			row = append(row, from[:len(from)-len(rest)])
		}
		rows, problems, starts = append(rows, row), append(problems, problem), append(starts, len(text)-len(rest))
	}
	wanted := request.ColumnNames()
	at := slices.IndexFunc(rows, func(row []string) bool { return table.Header(row).Named() > 0 })
	if request.File.Skip == nil && !request.File.Headerless {
		at = table.FindHeader(rows, wanted)
	}
	var r *reading
	switch {
	case request.File.Headerless && len(wanted) > 0:
		r = &reading{syntax: s, header: wanted, below: rows}
	case at < 0:
		return nil
	case request.File.Headerless:
		r = &reading{syntax: s, header: make(table.Header, len(rows[at])).Names(), below: rows}
	default:
		r = &reading{syntax: s, header: rows[at], problem: problems[at], below: rows[at+1:], start: starts[at], end: starts[at+1]}
	}
	r.matches = r.header.Matches(wanted)
	for i := max(at, 0); i < len(rows) && len(r.header) > 1; i++ {
		if len(rows[i]) == len(r.header) && problems[i] == "" {
			r.regular++
		}
	}
	return r
}

// compare is positive when r is the likelier reading.
func (r *reading) compare(other *reading) int {
	return cmp.Or(cmp.Compare(r.matches, other.matches), cmp.Compare(r.regular, other.regular),
		cmp.Compare(other.start, r.start), cmp.Compare(len(r.header), len(other.header)))
}

// isPadded reports whether a space follows every separator of the header.
func (r *reading) isPadded(text string) bool {
	line := text[r.start:r.end]
	padded := strings.Count(line, r.separator+" ")
	return padded > 0 && !strings.Contains(r.separator, " ") && padded >= r.header.Named()-1 && r.header.Named() > 1
}

// hasDecimalCommas reports whether this is one column of numbers that the comma would cut in two.
func (r *reading) hasDecimalCommas() bool {
	if len(r.header) > 1 || r.separator != "," {
		return false
	}
	cut := 0
	for _, row := range r.below {
		if len(row) > 1 {
			if cut++; !cell.IsValue(strings.Join(row, ",")) {
				return false
			}
		}
	}
	return cut > 0 && cut*2 >= len(r.below)
}

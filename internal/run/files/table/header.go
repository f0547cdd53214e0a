package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"millrace/internal/run/files/cell"
	"millrace/internal/words"
)

// SampleRows is how many rows are looked at to find a header.
const SampleRows = 200

// Header is the cells of a header row.
type Header []string

// Key is the same for names that differ only in case, surrounding space or how their accents are composed.
func Key(name string) string { return strings.ToLower(norm.NFC.String(trimName(name))) }

func trimName(name string) string {
	return strings.TrimFunc(name, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
}

// Names gives every column a name of its own: column3 for a nameless third, and id_2 for a second id.
func (h Header) Names() []string {
	own, taken := map[string]bool{}, map[string]bool{}
	for _, name := range h {
		own[Key(name)] = true
	}
	names := make([]string, len(h))
	for i, name := range h {
		base := strings.Clone(trimName(name))
		made := base == ""
		if made {
			base = "column" + strconv.Itoa(i+1)
		}
		names[i] = base
		for n := 2; taken[Key(names[i])] || made && own[Key(names[i])]; n++ {
			names[i], made = base+"_"+strconv.Itoa(n), true
		}
		taken[Key(names[i])] = true
	}
	return names
}

// Used lists the names of the columns that have a name in the header or a value in rows.
func (h Header) Used(rows [][]string) []string {
	var used []string
	for i, name := range h.Names() {
		if trimName(h[i]) != "" || slices.ContainsFunc(rows, func(row []string) bool { return i < len(row) && trimName(row[i]) != "" }) {
			used = append(used, name)
		}
	}
	return used
}

// Named counts the cells up to the last that holds a name.
func (h Header) Named() int {
	n := len(h)
	for n > 0 && trimName(h[n-1]) == "" {
		n--
	}
	return n
}

// Slots gives for each cell of the header the number of the column that it names, or -1.
func (h Header) Slots(columns []cell.Column) ([]int, error) {
	slots := slices.Repeat([]int{-1}, len(h))
	positions, own := map[string]int{}, map[string][]int{}
	for i, name := range h.Names() {
		positions[Key(name)] = i
		own[Key(h[i])] = append(own[Key(h[i])], i)
	}
	for i := range columns {
		name := columns[i].Name
		at, found := positions[Key(name)]
		if !found {
			return nil, Lost(name, h.Used(nil))
		}
		if twins := own[Key(name)]; len(twins) > 1 && !columns[i].Guessed {
			exact := slices.DeleteFunc(slices.Clone(twins), func(at int) bool { return trimName(h[at]) != name })
			if len(exact) != 1 {
				return nil, fmt.Errorf("columns %d and %d are both called %s; rename one of them", twins[0]+1, twins[1]+1, name)
			}
			at = exact[0]
		}
		if slots[at] >= 0 {
			return nil, fmt.Errorf("the columns %s and %s are the same column of the file", columns[slots[at]].Name, name)
		}
		slots[at] = i
	}
	return slots, nil
}

// Lost is the error for a column that a file does not have.
func Lost(name string, names []string) error {
	if near := words.Nearest(name, names); near != "" {
		return fmt.Errorf("it has no column %s; the nearest is %s. Correct the file or the store's columns", name, near)
	}
	if len(names) == 0 {
		return fmt.Errorf("it has no column %s. Correct the file or the store's columns", name)
	}
	return fmt.Errorf("it has no column %s, only %s. Correct the file or the store's columns", name, words.Clip(words.List(names, "and"), 300))
}

// Matches counts the wanted names that the header has.
func (h Header) Matches(wanted []string) (n int) {
	if len(wanted) == 0 {
		return 0
	}
	keys := map[string]bool{}
	for _, name := range h.Names() {
		keys[Key(name)] = true
	}
	for _, name := range wanted {
		if keys[Key(name)] {
			n++
		}
	}
	return n
}

// FindHeader picks the header among a file's first rows: the one that looks it, unless another has more of the wanted
// names. It returns -1 when all are blank.
func FindHeader(rows [][]string, wanted []string) int {
	shapes := make([]shape, len(rows))
	for i, row := range rows {
		shapes[i] = shapeOf(row)
	}
	best := -1
	for i := range shapes {
		if shapes[i].filled > 0 && !isTitle(shapes[i], shapes[i+1:]) {
			best = i
			break
		}
	}
	if best < 0 {
		return -1
	}
	most := Header(rows[best]).Matches(wanted)
	for i := 0; i < len(rows) && most < len(wanted); i++ {
		if n := Header(rows[i]).Matches(wanted); n > most && shapes[i].filled > 0 {
			best, most = i, n
		}
	}
	return best
}

// shape is the look of a row.
type shape struct {
	cells, filled, values int
	leads, remark         bool // its first cell is filled; that starts with #
}

func shapeOf(row []string) shape {
	s := shape{cells: len(row)}
	for i, text := range row {
		if text = trimName(text); text == "" {
			continue
		}
		if s.filled++; cell.IsValue(text) {
			s.values++
		}
		if i == 0 {
			s.leads, s.remark = true, text[0] == '#'
		}
	}
	return s
}

// isTitle reports whether a fuller row, which starts a table, comes soon after this one. It asks for good signs, because
// a header that is taken for a title costs a record.
func isTitle(row shape, below []shape) bool {
	gap := false
	for i, next := range below[:min(len(below), 30)] {
		if next.filled <= row.filled {
			if gap = gap || next.filled == 0; next.filled > 1 && next.values > 0 && row.values == 0 && !gap && !row.remark && row.filled > 1 {
				return false // its own records have begun
			}
			continue
		}
		var records, alike, typed int
		for _, record := range below[i+1:] {
			if record.filled > 0 {
				records++
				typed += min(record.values, 1)
				if record.cells == next.cells {
					alike++
				}
			}
		}
		switch {
		case alike*2 < records || records == 0 && row.filled > 1 && !row.remark:
			continue
		case next.values > 0: // years, say
			if row.filled == 1 && row.leads && (gap || row.remark || next.filled > 2) && next.values < next.filled {
				return true
			}
			if !gap && row.filled > 1 {
				return false
			}
		default:
			return row.filled == 1 && (row.leads || next.filled > 2) || gap || row.remark || row.leads && records > 0 && typed == records
		}
	}
	return false
}

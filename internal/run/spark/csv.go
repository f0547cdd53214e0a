package spark

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"millrace/internal/expr"
	"millrace/internal/run/files"
	"millrace/internal/run/files/cell"
	"millrace/internal/run/files/csvfile"
)

// Spark's own CSV reader cannot tell a quoted word from a bare one, keeps no text of a record and knows no lines.
// So files are read as text, and cut by patterns that say what package csvfile does.

const quotedCell = `"(?:[^"]++|"")*+"`

// cellPattern matches one cell that stops at the separator or at one of some more characters.
func cellPattern(l *csvfile.Layout, stops string) string {
	separator := literally(l.Separator)
	bare := `[^` + separator + stops + `]*+`
	if utf8.RuneCountInString(l.Separator) > 1 {
		bare = `(?:(?!` + separator + `)[^\uFFFF` + stops + `])*+`
	}
	return `(` + quotedCell + `(?:(?!` + separator + `)[ \r&&[^\uFFFF` + stops + `]])*+|(?!")` + bare + `)`
}

func padding(l *csvfile.Layout) string {
	if l.Padded {
		return " *+"
	}
	return ""
}

func preambleOf(l *csvfile.Layout) (lines []string) {
	if l.Preamble != "" {
		for line := range strings.SplitSeq(strings.TrimSuffix(l.Preamble, l.LineEnd), l.LineEnd) {
			lines = append(lines, strings.TrimRight(line, "\r"))
		}
	}
	return lines
}

// csvRecords returns the SELECT of a group's records, each as value, and what marks those of the preamble.
func (r *records) csvRecords(g *group) (query string, sorts []string) {
	l := g.layout.CSV
	if !r.whole {
		return g.lines(l.LineEnd, false), lineSorts(l)
	}
	// A record with a faulty quote ends with the line on which that quote opens.
	one, end := padding(l)+cellPattern(l, l.LineEnd), `(?:`+l.LineEnd+`|\z)`
	record := `\G(?!\z)(?:` + one + literally(l.Separator) + `)*+(?:` + one + end + `|[^` + l.LineEnd + `]*+` + end + `)`
	body := fmt.Sprintf("substr(content, %d)", utf8.RuneCountInString(l.Preamble)+1)
	pieces := "SELECT file, startswith(content, " + text(l.Preamble) + ") AS alike, posexplode(regexp_extract_all(" + body + ", " + text(record) +
		", 0)) AS (seq, piece) FROM (" + g.lines("", true) + ")"
	ends := "(octet_length(piece) - octet_length(replace(piece, " + text(l.LineEnd) + ")))"
	line := fmt.Sprintf("sum(%s) OVER (PARTITION BY file ORDER BY seq) - %[1]s + %d", ends, len(preambleOf(l))+1)
	return `SELECT trim(TRAILING '\r\n' FROM piece) AS value, file, 0L AS block, bigint(seq) AS seq, ` + line + " AS line, alike FROM (" + pieces + ")",
		[]string{"NOT alike", isDoubtful}
}

// lineSorts marks, among the lines of a file, those of the preamble and those that are not whole records.
func lineSorts(l *csvfile.Layout) (sorts []string) {
	if preamble := preambleOf(l); len(preamble) > 0 {
		sorts = []string{"block = 0 AND value IN (" + texts(preamble) + ")", isPreamble}
	}
	return append(sorts, "NOT sound", isDoubtful)
}

// blankSort marks a record of nothing but separators.
func blankSort(l *csvfile.Layout) []string {
	if len(l.Slots) <= 1 {
		return nil
	}
	first, _ := utf8.DecodeRuneInString(l.Separator)
	blank := matches("value", `^(?:`+literally(l.Separator)+`|[ \t\r])*+\z`)
	return []string{fmt.Sprintf("(ascii(value) <= 32 OR ascii(value) = %d) AND %s", first, blank), isBlank}
}

// cut adds to a SELECT of records their cells, and whether their quotes are sound.
func cut(l *csvfile.Layout, query string) string {
	separator, one := literally(l.Separator), padding(l)+cellPattern(l, "")
	plain := `NOT contains(value, '"')`
	if l.Padded {
		plain = "false"
	}
	return over(query,
		when(plain, "split(value, "+text(separator)+")", "regexp_extract_all(value || "+text(l.Separator)+", "+text(`\G`+one+separator)+")")+" AS cells",
		"("+plain+" OR "+matches("value", `^(?:`+one+separator+`)*+`+one+`\z`)+") AS sound")
}

// token returns the cell of one of the store's columns, with its quotes.
func token(l *csvfile.Layout, column int) string {
	return fmt.Sprintf("get(cells, %d)", slices.Index(l.Slots, column))
}

func (r *records) csv(g *group) string {
	l := g.layout.CSV
	query, sorts := r.csvRecords(g)
	separator, one := literally(l.Separator), padding(l)+cellPattern(l, "")
	query, sorts = cut(l, query), append(sorts, blankSort(l)...)
	cells := each(len(r.chosen), func(i int) string {
		return unquoted(&g.layout.Columns[r.chosen[i]], token(l, r.chosen[i])) + " AS " + cellText(i)
	})
	query = over(query, append(cells, "tinyint("+when(append(sorts, isRecord)...)+") AS sort")...)
	measure := "the header"
	if r.store.File.Headerless {
		measure = "the store"
	}
	return r.typed(query, g.layout.Columns, func(i int, c *cell.Column) string { return parsed(c, cellText(i)) },
		when("sound", "NULL", matches("value", `^(?:`+one+separator+`)*+`+padding(l)+quotedCell),
			text(`text follows a closing quote; a quote inside quotes is written ""`), text("a quote is opened and never closed")),
		when(fmt.Sprintf("size(cells) NOT BETWEEN %d AND %d", l.Fewest, len(l.Slots)),
			fmt.Sprintf("concat('the record has ', string(size(cells)), if(size(cells) = 1, ' cell', ' cells'), ' where %s has %d')", measure, len(l.Slots))))
}

// unquoted returns the text of a cell as the file has it, or NULL.
func unquoted(c *cell.Column, token string) string {
	inner := `replace(substr(` + token + `, 2, length(trim(TRAILING ' \r' FROM ` + token + `)) - 2), '""', '"')`
	if c.Type.Kind != expr.Text {
		inner = unlessNullWord(c, inner)
	}
	return when("startswith("+token+`, '"')`, inner, token+" != ''", unlessNullWord(c, token))
}

// bare is unquoted for a cell that has no quotes.
func bare(c *cell.Column, token string) string { return when(token+" != ''", unlessNullWord(c, token)) }

// csvCell spells a value that may be NULL, so that it reads back the same.
func csvCell(l *csvfile.Layout, c *cell.Column, value string) string {
	spelled := spelledAs(c, value)
	special := `"\r\n\x1a` + literally(l.Separator)
	if len(l.Slots) == 1 { // no header shows which separator such a file has
		special += `,;\t|`
	}
	if c.Type.Kind == expr.Text || c.Format != nil || c.Calendar != "" || c.Mark == ',' || !slices.Contains([]string{",", ";", "\t", "|"}, l.Separator) {
		needsQuotes := matches(spelled, `^\z|^[\x00- ]|[\x00- ]\z|[`+special+`]`)
		if c.Type.Kind == expr.Text && len(c.Nulls) > 0 {
			needsQuotes += " OR " + value + " IN (" + texts(c.Nulls) + ")"
		}
		spelled = when(needsQuotes, `concat('"', replace(`+spelled+`, '"', '""'), '"')`, spelled)
	}
	return "coalesce(" + spelled + ", '')"
}

// csvLine returns the text of a record. Values has the SQL for each of the store's columns, or "" for one that is
// not written. Changed, unless nil, says when a value replaces what the record has in cells.
func csvLine(layout *files.Layout, values []string, changed func(column int) string) string {
	l := layout.CSV
	separator := l.Separator
	if l.Padded {
		separator += " "
	}
	stand, standIn := make([]string, len(l.Slots)), false
	cells := each(len(l.Slots), func(i int) string {
		slot, old := l.Slots[i], "''"
		if changed != nil {
			old = fmt.Sprintf("coalesce(get(cells, %d), '')", i)
		}
		if slot < 0 {
			return old
		}
		switch c := &layout.Columns[slot]; {
		case standIn:
		case c.Type.Kind != expr.Text:
			stand[i], standIn = `""`, true
		case len(c.Nulls) > 0:
			stand[i], standIn = c.Nulls[0], true
		}
		switch {
		case values[slot] == "":
			return old
		case changed == nil:
			return csvCell(l, &layout.Columns[slot], values[slot])
		}
		return when(changed(slot), csvCell(l, &layout.Columns[slot], values[slot]), old)
	})
	line := "concat_ws(" + text(separator) + ", " + list(cells) + ")"
	if len(l.Slots) > 1 && standIn { // a line of nothing but separators would be skipped
		line = "coalesce(nullif(" + line + ", " + text(strings.Repeat(separator, len(l.Slots)-1)) + "), " + text(strings.Join(stand, separator)) + ")"
	}
	return line
}

var javaCalendar = strings.NewReplacer("2006", "yyyy", "January", "MMMM", "Jan", "MMM", "01", "MM", "02", "dd", "1", "M", "2", "d")

// spelledAs writes a value as the rest of its column is written.
func spelledAs(c *cell.Column, value string) string {
	plain := asText(value, c.Type)
	switch {
	case c.Type.IsNumber() && c.Mark == ',':
		return "replace(" + plain + ", '.', ',')"
	case !c.Type.IsTime():
		return plain
	case c.Format != nil:
		return spell(formatting(c), value)
	case c.Calendar == "" || c.Calendar == "2006-01-02" && c.Type.Kind == expr.Date:
		return plain
	}
	day := "date_format(" + value + ", " + text(javaCalendar.Replace(c.Calendar)) + ")"
	if c.Type.Kind == expr.Date {
		return day
	}
	joint, zone := " ", ""
	if strings.HasPrefix(c.Clock, "T") {
		joint = "T"
	}
	if strings.Contains(c.Clock, "Z") {
		zone = "Z"
	}
	return "concat(" + list([]string{day, text(joint), "substr(" + plain + ", 12)", text(zone)}) + ")"
}

// formatting is the call that writes a column in its declared format.
func formatting(c *cell.Column) expr.Expr {
	return expr.Must("to_char", &expr.Column{Of: c.Type}, expr.Const(expr.TextValue(c.Format.String())))
}

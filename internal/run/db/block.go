package db

import (
	"database/sql/driver"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/words"
)

// class is what a database says that one value is.
type class uint8

const (
	null class = iota
	written
	integer
	floating
)

type cellEnd struct {
	end   int
	class class
}

// block is some rows as text, cell after cell.
type block struct {
	data  []byte
	cells []cellEnd
	text  string // the data, once sealed

	*layout
	rows, at int
	before   int64 // the number of rows in earlier blocks
}

// layout says which cells of a row are wanted, and as what.
type layout struct {
	width     int
	positions []int
	schema    plan.Schema
}

// end finishes the cell whose text has been added to the data.
func (b *block) end(c class) { b.cells = append(b.cells, cellEnd{len(b.data), c}) }

func (b *block) seal() { b.text, b.data = string(b.data), nil }

func (b *block) textAt(i int) string {
	if i == 0 {
		return b.text[:b.cells[0].end]
	}
	return b.text[b.cells[i-1].end:b.cells[i].end]
}

// add takes a value of the SQLite or the MySQL driver.
func (b *block) add(value driver.Value, c *column) {
	kind := written
	switch v := value.(type) {
	case nil:
		kind = null
	case int64:
		b.data, kind = strconv.AppendInt(b.data, v, 10), integer
	case float64:
		bits := 64
		if c.bits == 32 {
			bits = 32
		}
		b.data, kind = strconv.AppendFloat(b.data, v, 'f', -1, bits), floating
	case float32:
		b.data, kind = strconv.AppendFloat(b.data, float64(v), 'f', -1, 32), floating
	case string:
		b.data = append(b.data, v...)
	case time.Time:
		b.addTime(v, c)
	case []byte:
		b.addBytes(v, c)
	default:
		b.data = fmt.Append(b.data, v)
	}
	b.end(kind)
}

func (b *block) addTime(t time.Time, c *column) {
	if hour, minute, second := t.Clock(); c.of.Kind == expr.Date && hour+minute+second+t.Nanosecond() == 0 {
		b.data = t.AppendFormat(b.data, time.DateOnly)
	} else {
		b.data = t.UTC().AppendFormat(b.data, "2006-01-02 15:04:05.999999999")
	}
}

func (b *block) addBytes(data []byte, c *column) {
	switch {
	case c.binary && c.of.Kind != expr.Text && c.of.Kind != expr.Untyped: // MySQL's BIT
		var n uint64
		for _, octet := range data {
			n = n<<8 | uint64(octet)
		}
		b.data = strconv.AppendUint(b.data, n, 10)
	case c.binary:
		b.data = hex.AppendEncode(append(b.data, `\x`...), data)
	default:
		b.data = append(b.data, data...)
	}
}

// Read implements stream.Block.
func (b *block) Read(record *plan.Record) bool {
	if b.at == b.rows {
		return false
	}
	first := b.at * b.width
	b.at++
	*record = plan.Record{Values: record.Values[:0], Line: b.before + int64(b.at)}
	for i, position := range b.positions {
		value, problem := expr.Null, ""
		if b.cells[first+position].class != null {
			value, problem = readCell(b.textAt(first+position), b.schema[i])
		}
		if record.Values = append(record.Values, value); record.Error == "" {
			record.Error = problem
		}
	}
	if record.Error != "" {
		clear(record.Values)
		record.Raw = b.raw(first)
	}
	return true
}

func readCell(text string, c plan.Column) (v expr.Value, problem string) {
	if c.Type.Kind == expr.Text && !utf8.ValidString(text) {
		return expr.Null, c.Name + ": the text is not valid UTF-8"
	}
	if v = parse(text, c.Type); v.IsNull() {
		problem = fmt.Sprintf("%s: %q %s", c.Name, words.Clip(text, 60), expr.Misfit(c.Type))
	}
	return v, problem
}

// raw writes a row as a line of CSV.
func (b *block) raw(first int) string {
	cells := make([]string, b.width)
	for i := range cells {
		text := b.textAt(first + i)
		if strings.ContainsAny(text, ",\"\r\n") || text == "" && b.cells[first+i].class != null {
			text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		}
		cells[i] = text
	}
	return strings.ToValidUTF8(strings.Join(cells, ","), "\uFFFD")
}

package spark

import (
	"fmt"
	"strconv"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// sift returns the condition that a record is new by a scan's watermark. Spark compares the values. Only the
// records that the mark has to know one by one come here: those at the old mark, at the new one, and without a value.
func (j *job) sift(scan *plan.Scan, r *records) (string, error) {
	sieve, err := j.host.Sieve(scan)
	if err != nil {
		return "", err
	}
	schema := scan.Schema()[:len(scan.Columns)]
	value, t := column(scan.Mark.Column), schema[scan.Mark.Column].Type
	valued := "error IS NULL AND " + value + " IS NOT NULL"
	if t.Kind == expr.Text {
		valued += " AND " + value + " != ''"
	}
	above, below := "("+valued+")", "false"
	if old := sieve.Value(); !old.IsNull() {
		than := expr.Spark.Literal(old, t)
		above, below = "("+valued+" AND "+value+" > "+than+")", "("+valued+" AND "+value+" < "+than+")"
	}
	from := " FROM " + r.table + " WHERE sort = " + isRecord
	between := "(" + above + " AND " + value + " < (SELECT max(" + value + ")" + from + " AND " + above + "))"
	const id = "concat_ws('/', string(part), file, string(block), string(seq))"
	values := each(len(schema), func(i int) string { return asText(column(i), schema[i].Type) })
	blanks := strings.Repeat(", NULL", len(schema))
	sorted := "(SELECT *, " + below + " AS below, coalesce(" + between + ", false) AS passed" + from + ")"
	rows, err := j.query(nil, "SELECT "+id+", make_valid_utf8(raw), make_valid_utf8(error), "+list(values)+" FROM "+sorted+" WHERE NOT below AND NOT passed "+
		"UNION ALL SELECT NULL, string(count_if(below)), string(count_if(passed))"+blanks+" FROM "+sorted)
	if err != nil {
		return "", err
	}
	part := sieve.Part()
	defer part.Close()
	var fresh []string
	for _, row := range rows {
		if row[0] == nil {
			part.Pass(number(row[1]), number(row[2]))
			continue
		}
		record := plan.Record{Raw: textOf(row[1]), Error: textOf(row[2])}
		if record.Values, err = rowOf(row[3:], schema); err != nil {
			return "", err
		}
		isAbove := record.Error == "" && isBeyond(record.Values[scan.Mark.Column], sieve.Value())
		if part.IsNew(&record) && !isAbove {
			fresh = append(fresh, *row[0])
		}
	}
	if len(fresh) == 0 {
		return above, nil
	}
	return "(" + above + " OR " + id + " IN (" + texts(fresh) + "))", nil
}

func isBeyond(value, mark expr.Value) bool {
	return !value.IsNull() && value.String() != "" && (mark.IsNull() || expr.Compare(value, mark) > 0)
}

func textOf(cell *string) string {
	if cell == nil {
		return ""
	}
	return *cell
}

// number reads a count that Spark has written as text.
func number(cell *string) int64 {
	n, _ := strconv.ParseInt(textOf(cell), 10, 64) // NULL is 0
	return n
}

// rowOf reads values that asText has written.
func rowOf(cells []*string, schema plan.Schema) (plan.Row, error) {
	row := make(plan.Row, len(schema))
	for i, c := range schema {
		if cells[i] == nil {
			continue
		}
		var fits bool
		if row[i], fits = expr.ParseValue(*cells[i], c.Type); !fits {
			return nil, fmt.Errorf("cannot read Spark's answer for %s: %q %s", c.Name, *cells[i], expr.Misfit(c.Type))
		}
	}
	return row, nil
}

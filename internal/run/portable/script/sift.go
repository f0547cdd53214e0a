package script

import (
	"fmt"
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run/portable"
)

// bytesSQL is how an engine spells what digests need, each as a format of one argument.
type bytesSQL struct{ ofText, fromHex, digest, hexOfBase64, base64OfHex, digestsIn string }

var bytesOf = map[expr.Dialect]bytesSQL{
	expr.DuckDB: {
		"encode(%s)", "unhex(%s)", "left(sha256(%s), 16)",
		"lower(hex(from_base64(%s)))", "to_base64(unhex(%s))", "unnest(regexp_extract_all(%s, '.{16}'))",
	},
	expr.Postgres: {
		"convert_to(%s, 'UTF8')", "decode(%s, 'hex')", "left(encode(sha256(%s), 'hex'), 16)",
		"encode(decode(%s, 'base64'), 'hex')", "replace(encode(decode(%s, 'hex'), 'base64'), chr(10), '')", "unnest(regexp_matches(%s, '.{16}', 'g'))",
	},
}

// sifting is the reading of a scan that has a watermark.
type sifting struct {
	scan              *plan.Scan
	marks, old, fresh string // the tables of all the keeper's marks, of this one as it was, and of the new rows
}

const siftQuery = `WITH candidates AS (
  SELECT r.*, %[3]s AS mark FROM (
%[2]s
  ) AS r, %[1]s AS o WHERE %[3]s IS NULL OR o.mark IS NULL OR %[3]s >= o.mark
), loaded AS (
  SELECT digest, count(*) AS times FROM (SELECT %[4]s AS digest FROM %[1]s) AS d GROUP BY digest
), doubtful AS (
  SELECT *, row_number() OVER (PARTITION BY digest%[8]s) AS nth FROM (
    SELECT r.*, %[5]s AS digest
    FROM candidates AS r, %[1]s AS o WHERE r.mark IS NULL OR r.mark = o.mark AND NOT o.whole
  ) AS d
)
SELECT %[6]s, r.mark, %[7]s AS spelt, false AS beyond, digest
FROM doubtful AS r LEFT JOIN loaded USING (digest) WHERE nth > coalesce(times, 0)
UNION ALL
SELECT %[6]s, r.mark, %[7]s, true, CASE WHEN r.mark = (SELECT max(mark) FROM candidates) THEN %[5]s END
FROM candidates AS r, %[1]s AS o WHERE r.mark > o.mark OR r.mark IS NOT NULL AND o.mark IS NULL`

// sift leaves out of a source the records that were loaded before.
func (e *exporter) sift(s *sifting, all portable.Source) portable.Source {
	scan, w, bytes := s.scan, s.scan.Mark, bytesOf[e.dialect]
	e.distrust(scan, s.marks)
	schema := scan.Schema()
	width, markType := len(schema), schema[w.Column].Type
	hexOf := func(key string) string { return "coalesce(max(" + fmt.Sprintf(bytes.hexOfBase64, seen(key)) + "), '')" }
	e.remark("How far " + w.Task + " has read: the greatest value, and digests of the loaded rows that have it or have none.")
	s.old = e.keep("mark", "SELECT "+e.ordered("CAST(nullif(max(mark_value), '') AS "+e.dialect.Type(markType)+")", markType)+" AS mark, coalesce(max(mark_value), '') AS spelt,\n  "+
		"coalesce(max("+seen("whole")+") = 'true', false) AS whole,\n  "+hexOf("at")+" AS at_mark,\n  "+hexOf("loose")+" AS loose\nFROM "+s.marks+" WHERE "+e.isRound(w))

	leaf := plan.NewValues(schema, nil)
	outputs := schema.Outputs()
	for i := range scan.Columns {
		text, _ := expr.Cast(schema.Ref(i), expr.TextType) // every type has a text
		outputs = append(outputs, plan.Output{Name: schema[i].Name + "_text", Expr: text, Hidden: true})
	}
	all.Columns = all.Columns[:width]
	withTexts := portable.Select(e.dialect, plan.NewProject(leaf, outputs), map[plan.Op]portable.Source{leaf: all}, nil)
	names := portable.Numbered(len(outputs))
	columns, texts := slices.Clone(names[:width]), names[width:]
	mark, order := e.ordered("r."+columns[w.Column], markType), ""
	if markType.Kind == expr.Text {
		mark = "nullif(" + mark + ", '')"
	}
	source := portable.Source{Columns: names[:width]}
	if scan.Position != "" {
		order = " ORDER BY " + columns[len(scan.Columns)]
	}
	e.remark("The rows of " + scan.Store.Name() + " that are new.")
	s.fresh = e.keep("new", fmt.Sprintf(siftQuery, s.old, withTexts, mark, fmt.Sprintf(bytes.digestsIn, "at_mark || loose"),
		e.digest(scan, columns, texts), list(columns), texts[w.Column], order))
	if source.From = s.fresh; scan.Position != "" { // which counts the new rows only
		columns[len(scan.Columns)] = "row_number() OVER (" + order[1:] + ") AS " + columns[len(scan.Columns)]
		source.From = "(SELECT " + list(columns) + " FROM " + s.fresh + ") AS renumbered"
	}
	return source
}

// ordered has a value compare as it does in a run.
func (e *exporter) ordered(value string, t expr.Type) string {
	if t.Kind == expr.Text && e.dialect == expr.Postgres {
		return "(" + value + ` COLLATE "C")`
	}
	return value
}

// digest is that of package watermark, in hexadecimal.
func (e *exporter) digest(scan *plan.Scan, columns, texts []string) string {
	bytes := bytesOf[e.dialect]
	parts := make([]string, len(texts))
	for i, text := range texts {
		switch scan.Schema()[i].Type.Kind {
		case expr.Timestamp:
			text = "regexp_replace(" + text + ", ' 00:00:00$', '')"
		case expr.Float:
			text = e.withoutExponent(text)
		case expr.Decimal:
			text = fmt.Sprintf("CASE WHEN %[1]s LIKE '%%.%%' THEN rtrim(rtrim(%[1]s, '0'), '.') ELSE %[1]s END", text)
		default:
		}
		parts[i] = fmt.Sprintf("coalesce("+bytes.ofText+" || "+bytes.fromHex+", "+bytes.fromHex+")", text, "'ff'", "'fe'")
	}
	record := strings.Join(parts, "\n      || ")
	if n := len(columns); scan.Lenient {
		record = "CASE WHEN " + columns[n-1] + " IS NULL THEN " + record + " ELSE " + fmt.Sprintf(bytes.ofText, columns[n-2]) + " END"
	}
	return fmt.Sprintf(bytes.digest, record)
}

// withoutExponent writes out the text of a float, such as 1e+21. DuckDB uses a positive exponent only for whole numbers.
func (e *exporter) withoutExponent(text string) string {
	if e.dialect == expr.Postgres {
		return "CAST(CAST(" + text + " AS numeric) AS text)"
	}
	return strings.NewReplacer("TEXT", text, "DIGITS", "regexp_replace("+text+", '[-.]|e.*', '', 'g')", "POWER", "CAST(split_part("+text+", 'e', 2) AS INTEGER)").Replace(
		`CASE WHEN TEXT NOT LIKE '%e%' THEN TEXT ELSE regexp_extract(TEXT, '^-?')
        || CASE WHEN POWER < 0 THEN '0.' || repeat('0', -POWER - 1) || DIGITS ELSE rpad(DIGITS, POWER + 1, '0') END END`)
}

// moveMark comes after the writes, in their transaction.
func (e *exporter) moveMark(s *sifting) {
	w, schema := s.scan.Mark, s.scan.Schema()[:len(s.scan.Columns)]
	filled := "'false'"
	if keepsRows(w.Home) {
		var target string
		if file := w.Home.Store.File; file != nil {
			target = e.contents[file.Path]
		} else {
			target = strings.Join(e.tableOf(w.Home.Store), ".")
		}
		filled = "CAST(EXISTS (SELECT 1 FROM " + target + ") AS text)"
	}
	details := `{"scenario":` + jsonOf(w.Scenario) + `,"columns":` + jsonOf(schema.Names())
	if len(w.Per) > 0 {
		details += `,"per":` + jsonOf(w.Per)
	}
	digests := func(where string) string {
		return "(SELECT coalesce(string_agg(digest, '' ORDER BY digest), '') FROM " + s.fresh + " WHERE " + where + ")"
	}
	base64 := bytesOf[e.dialect].base64OfHex
	e.remark("Move the watermark of " + w.Task + ".")
	e.say("DELETE FROM " + s.marks + " WHERE " + e.isRound(w))
	e.say("INSERT INTO " + s.marks + " (" + list(plan.MarkSchema.Names()) + ")\nSELECT 1, " +
		list([]string{e.text(w.Task), e.text(w.Source), e.text(w.Round), e.text(schema[w.Column].Name)}) + ", coalesce(top, spelt),\n  " +
		e.text(details+`,"filled":`) + " || " + filled + ` || ',"whole":' || CAST(whole AND top IS NULL AS text)` +
		"\n  || ',\"at\":\"' || " + fmt.Sprintf(base64, "CASE WHEN top IS NULL THEN at_mark || "+digests("mark IS NOT NULL")+"\n    ELSE "+digests("beyond")+" END") +
		"\n  || '\",\"loose\":\"' || " + fmt.Sprintf(base64, "loose || "+digests("mark IS NULL")) + ` || '"}'` +
		"\nFROM " + s.old + ", (SELECT max(spelt) AS top FROM " + s.fresh + " WHERE beyond AND digest IS NOT NULL) AS t")
}

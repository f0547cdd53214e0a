package spark

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/run/files"
	"millrace/internal/run/files/cell"
)

// Spark's JSON functions pass numbers through a float, so values are cut out of the text as they are written.

const (
	jsonString = `"(?:[^"\\]++|\\.)*+"`
	deepest    = 24 // a pattern cannot call itself
)

var jsonValue = `(?:` + jsonString + `|` + strings.Repeat(`[\[{](?:`+jsonString+`|[^"\[\]{}]++|`, deepest) + `(?!)` +
	strings.Repeat(`)*+[\]}]`, deepest) + `|[\w.+-]++)`

// pieces returns the array of one group of a pattern that is matched again and again.
func pieces(value, pattern string, group int) string {
	return fmt.Sprintf("regexp_extract_all(%s, %s, %d)", value, text(pattern), group)
}

func elementsOf(value string) string { return pieces(value, `\G(?:^\[|\s*,)\s*(`+jsonValue+`)`, 1) }

func membersOf(value string, group int) string {
	return pieces(value, `\G(?:^\{|\s*,)\s*(`+jsonString+`)\s*:\s*(`+jsonValue+`)`, group)
}

// keysOf and cellsOf take a list for an object whose keys are positions.
func keysOf(value string) string {
	return when("startswith("+value+", '[')", "transform("+elementsOf(value)+", (e, i) -> string(i))",
		"transform("+membersOf(value, 1)+", k -> "+decoded("k")+")")
}

func cellsOf(value string) string {
	return when("startswith("+value+", '[')", elementsOf(value), membersOf(value, 2))
}

func decoded(token string) string {
	return when("contains("+token+`, '\\')`, "from_json('[' || "+token+" || ']', 'array<string>')[0]", "substr("+token+", 2, length("+token+") - 2)")
}

// keyAt returns the position of a key, from 1, or 0.
func keyAt(keys, key string) string {
	return "coalesce(nullif(array_position(" + keys + ", " + text(key) + "), 0), array_position(transform(" + keys + ", k -> lower(k)), lower(" + text(key) + ")))"
}

// found follows a dotted path, whose keys may hold dots themselves, and returns the text of the value there.
func found(keys, cells, path string) string {
	at := func(key string) string { return "get(" + cells + ", int(" + keyAt(keys, key) + ") - 1)" }
	ways := []string{at(path)}
	for i := range len(path) {
		if path[i] == '.' {
			inner := "o" + strconv.Itoa(len(path))
			ways = append(ways, let(inner, at(path[:i]), let(inner+"k", keysOf(inner), let(inner+"c", cellsOf(inner), found(inner+"k", inner+"c", path[i+1:])))))
		}
	}
	return "coalesce(" + list(ways) + ")"
}

func isJSON(value string) string {
	return "(" + matches(value, `^`+jsonValue+`\z`) + " AND from_json('{\"v\":' || " + value + " || '}', 'v STRING', " +
		"map('allowSingleQuotes', 'false', 'allowNonNumericNumbers', 'false')).v IS NOT NULL OR " + value + " = 'null')"
}

// jsonRecords returns the SELECT of a group's records, each as value, and whether its text is sound.
func jsonRecords(g *group) string {
	l := g.layout.JSON
	if l.ByLine {
		return over(`SELECT trim(BOTH ' \t\r' FROM value) AS value, file, block, seq, line FROM (`+g.lines("\n", false)+")", isJSON("value")+" AS sound")
	}
	opened := func(values string) string {
		return "flatten(transform(" + values + ", x -> " + when("startswith(x, '[')", elementsOf("x"), "x != 'null'", "array(x)", "array()") + "))"
	}
	values := opened("tops")
	if l.Record != "" {
		for key := range strings.SplitSeq(l.Record, ".") {
			values = opened("transform(" + values + ", y -> " + let("yk", keysOf("y"), found("yk", cellsOf("y"), key)) + ")")
		}
	}
	query := over(g.lines("", true), pieces("content", `\G\s*(`+jsonValue+`)`, 1)+" AS tops")
	query = over(query, "("+matches("content", `^(?:\s*`+jsonValue+`)*+\s*\z`)+" AND forall(tops, t -> "+isJSON("t")+")) AS sound")
	return "SELECT value, file, 0L AS block, bigint(seq) AS seq, seq + 1L AS line, sound FROM (SELECT file, sound, posexplode(" +
		when("sound", values, "array(left(content, 200))") + ") AS (seq, value) FROM (" + query + "))"
}

func (r *records) json(g *group) string {
	l := g.layout.JSON
	object, notObject := "value", when("left(value, 1) NOT IN ('{', '[')", "'the record is not a JSON object'")
	if len(l.Paths) == 1 && strings.EqualFold(l.Paths[0], "value") { // a list of plain values
		object, notObject = when("startswith(value, '{')", "value", `'{"value":' || value || '}'`), "NULL"
	}
	query := over(jsonRecords(g), keysOf(object)+" AS keys", cellsOf(object)+" AS cells", "tinyint("+when("value = ''", isBlank, isRecord)+") AS sort")
	token := func(i int) string { return "t" + strconv.Itoa(i) }
	query = over(query, each(len(r.chosen), func(i int) string { return found("keys", "cells", l.Paths[r.chosen[i]]) + " AS " + token(i) })...)
	faults := []string{when("NOT sound", "'it is not JSON, or it is cut short'"), notObject}
	query = over(query, each(len(r.chosen), func(i int) string {
		c, t := &g.layout.Columns[r.chosen[i]], token(i)
		faults = append(faults, when("size(keys) - size(array_remove(keys, "+text(l.Paths[r.chosen[i]])+")) > 1", text(c.Name+": the record has this key more than once")))
		return unlessNullWord(c, when("startswith("+t+`, '"')`, decoded(t), "left("+t+", 1) IN ('{', '[')", replaced(t, `(`+jsonString+`)|\s+`, "$1"), t+" != 'null'", t)) + " AS " + cellText(i)
	})...)
	return r.typed(query, g.layout.Columns, func(i int, c *cell.Column) string {
		if !c.Type.IsNumber() || c.Mark == '.' {
			return parsed(c, cellText(i))
		}
		return when("startswith("+token(i)+`, '"')`, parsed(c, cellText(i)), parsedNumber(c.Type, cell.Spelling{Mark: '.'}, cellText(i)))
	}, faults...)
}

func encoded(value string) string {
	return replaced("to_json(array("+value+"))", `^\[|\]\z`, "")
}

func jsonCell(c *cell.Column, value string) string {
	spelled := "coalesce(" + asText(value, c.Type) + ", 'null')"
	if c.Type.Kind == expr.Text || c.Type.IsTime() {
		spelled = encoded(spelledAs(c, value))
	}
	if len(c.Nulls) == 0 {
		return spelled
	}
	return when(asText(value, c.Type)+" IN ("+texts(c.Nulls)+")",
		"raise_error("+complaint(c.Name, asText(value, c.Type), "would be read back as NULL; take it out of the store's nulls")+")", spelled)
}

func jsonKey(name string) string {
	quoted, _ := json.Marshal(name) // a string always can be
	return string(quoted) + ": "
}

// jsonLine is csvLine for JSON. A record that is changed keeps its other members.
func jsonLine(layout *files.Layout, values []string, changed func(column int) string) string {
	var added, replacing []string
	for i, value := range values {
		c := &layout.Columns[i]
		switch key := text(jsonKey(c.Name)); {
		case changed == nil && value == "":
			added = append(added, key+" || 'null'")
		case changed == nil:
			added = append(added, key+" || "+jsonCell(c, value))
		case value != "":
			at := keyAt("keys", c.Name)
			replacing = append(replacing, changed(i)+" AND n + 1 = "+at, jsonCell(c, value))
			added = append(added, when(changed(i)+" AND "+at+" = 0", key+" || "+jsonCell(c, value)))
		}
	}
	if changed != nil {
		added = append([]string{"transform(cells, (old, n) -> concat(" + encoded("keys[n]") + ", ': ', " + when(append(replacing, "old")...) + "))"}, added...)
	}
	return "concat('{', concat_ws(', ', " + list(added) + "), '}')"
}

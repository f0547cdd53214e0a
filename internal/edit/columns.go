package edit

import (
	"slices"
	"strconv"
	"strings"

	"millrace/model"
)

func indexOfName(entries []model.Entry, name string) int {
	return slices.IndexFunc(entries, func(e model.Entry) bool { return strings.EqualFold(e.Key, name) })
}

// FreeName returns a name, with a number after it if one of the entries has it already.
func FreeName(name string, entries []model.Entry) string {
	free := name
	for n := 2; indexOfName(entries, free) >= 0; n++ {
		free = name + "_" + strconv.Itoa(n)
	}
	return free
}

// AdoptColumns makes a store's columns those found in its data. One that it already declares keeps its name and
// its corrections, and so does one that reads an element around the record.
func AdoptColumns(s *model.Scenario, id string, found []model.Entry) *model.Scenario {
	declared := Get(s, "stores", id, "columns").Entries()
	var columns []model.Entry
	for _, column := range found {
		at := indexOfName(declared, column.Key)
		if path := column.Value.Get("path").Text(); path != "" {
			at = slices.IndexFunc(declared, func(e model.Entry) bool { return e.Value.Get("path").Text() == path })
		}
		if at >= 0 {
			column = declared[at]
		}
		column.Key = FreeName(column.Key, columns)
		columns = append(columns, column)
	}
	for _, column := range declared {
		if path := column.Value.Get("path").Text(); (strings.HasPrefix(path, "..") || strings.HasPrefix(path, "/*/")) && indexOfName(columns, column.Key) < 0 {
			columns = append(columns, column)
		}
	}
	if columns == nil {
		return s
	}
	return s.Set(model.Map(columns...), "stores", id, "columns")
}

// FitRows gives a store's inline rows a cell for each of its columns, after one was added to old or removed from it.
func FitRows(s *model.Scenario, id string, old model.Value) *model.Scenario {
	before, after, rows := Keys(old), Keys(Get(s, "stores", id, "columns")), Get(s, "stores", id, "rows").Items()
	if len(before) == len(after) || len(rows) == 0 {
		return s
	}
	for r, row := range rows {
		cells, fitted := row.Items(), make([]model.Value, len(after))
		for i, name := range after {
			fitted[i] = model.NullValue()
			if at := slices.Index(before, name); at >= 0 && at < len(cells) {
				fitted[i] = cells[at]
			}
		}
		rows[r] = model.List(fitted...)
	}
	return s.Set(model.List(rows...), "stores", id, "rows")
}

// AddTable adds a store for a table of a connection, and returns its id.
func AddTable(s *model.Scenario, connection, table string) (*model.Scenario, string) {
	return addStore(s, table, func(string) []model.Entry {
		return []model.Entry{entry("connection", connection), entry("table", table)}
	})
}

// AddParameter adds a parameter with no value yet, and returns its name.
func AddParameter(s *model.Scenario) (*model.Scenario, string) {
	name := FreeName("name", Get(s, "params").Entries())
	return addSection(s, "params", name, model.Text("")), name
}

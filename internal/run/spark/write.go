package spark

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"millrace/internal/atomicfile"
	"millrace/internal/plan"
	"millrace/internal/run/files"
)

// content is a file's rows after a write, as the parts of a SELECT.
type content struct {
	items []string
	from  string
	order string // "" when they come in order
}

func (c content) query() string {
	query := "SELECT " + list(c.items) + " FROM " + c.from
	if c.order != "" {
		query += " ORDER BY " + c.order
	}
	return query
}

// newValue names a column of a write's rows.
func newValue(i int) string { return fmt.Sprint("n", i) }

// storeValues returns the SQL for each of the store's columns that a write fills, and "" for the others.
func storeValues(w *plan.Write) []string {
	values := make([]string, len(w.Store.Schema))
	for i, at := range w.Columns {
		values[at] = newValue(i)
	}
	return values
}

// merged sets a write's rows beside the old ones, which have a block and a seq. An old row that stays as it is has
// no serial, and a new one has no seq.
func merged(w *plan.Write, old, rows string, keys []string) content {
	old, rows = "("+old+") AS t", "("+over(rows, "monotonically_increasing_id() AS serial")+") AS s"
	c, on := content{order: "m.block NULLS LAST, m.seq, m.serial"}, " ON "+strings.Join(keys, " AND ")
	switch w.Mode {
	case plan.Delete:
		c.from, c.order = old+" LEFT ANTI JOIN "+rows+on, "m.block, m.seq"
	case plan.Update:
		c.from = old + " LEFT JOIN " + rows + on
	case plan.Upsert:
		c.from = old + " FULL JOIN " + rows + on
	default:
		c.from = old + " LEFT JOIN " + rows + " ON false UNION ALL SELECT * FROM " + old + " RIGHT JOIN " + rows + " ON false"
	}
	c.from = "(SELECT * FROM " + c.from + ") AS m" // so that the order cannot mean a user's column of the same name
	return c
}

// change is one write as Spark is to make it.
type change struct {
	content
	layout *files.Layout // of text
	// extends says that the content is only what follows the file so far.
	extends bool
}

// change works out a write on a file whose content so far is old, or nil.
func (j *job) change(w *plan.Write, rows string, old *group) (c change, err error) {
	if old == nil && (w.Mode == plan.Update || w.Mode == plan.Delete) {
		rows = "SELECT * FROM (" + rows + ") WHERE false"
	}
	rows = "SELECT " + list(each(len(w.Columns), func(i int) string { return column(i) + " AS " + newValue(i) })) + " FROM (" + rows + ")"
	if w.Store.File.Format == plan.Parquet {
		c.content, err = parquetContent(w, rows, old)
		return c, err
	}
	if old != nil {
		c.layout, err = old.layout, rewritable(old)
	} else {
		c.layout, err = files.NewLayout(w.Store)
	}
	if err != nil {
		return c, err
	}
	lineOf := csvLine
	if c.layout.JSON != nil {
		lineOf = jsonLine
	}
	line := lineOf(c.layout, storeValues(w), nil)
	c.extends = old != nil && w.Mode == plan.Append && !w.Store.File.IsRemote() && !isDocument(c.layout)
	if old == nil || c.extends {
		c.content = content{items: []string{line + " AS line"}, from: "(" + rows + ")"}
		return c, nil
	}
	r := &records{store: w.Store, groups: []*group{old}, task: w.Task, editable: true}
	if w.IsKeyed() {
		r.chosen = w.Store.Schema.Visible()
	}
	if err := j.load([]*records{r}); err != nil {
		return c, err
	}
	if r.bad > 0 {
		return c, j.firstBad(r)
	}
	c.content = edited(w, r.table, rows, line, func(values []string, changed func(int) string) string { return lineOf(c.layout, values, changed) })
	return c, nil
}

// edited returns the lines of a text file after a write. A record that does not change keeps its text.
func edited(w *plan.Write, table, rows, added string, rewritten func(values []string, changed func(int) string) string) content {
	var keys []string
	for _, i := range w.Key {
		keys = append(keys, column(w.Columns[i])+" <=> "+newValue(i))
	}
	values := storeValues(w)
	changed := func(at int) string { return "NOT (" + column(at) + " <=> " + values[at] + ")" }
	line := "raw"
	if w.Mode != plan.Delete {
		cases := []string{"seq IS NULL", added}
		if w.IsKeyed() {
			differs := each(len(w.Columns), func(i int) string { return changed(w.Columns[i]) })
			cases = append(cases, "serial IS NOT NULL AND ("+strings.Join(differs, " OR ")+")", rewritten(values, changed))
		}
		line = when(append(cases, line)...)
	}
	c := merged(w, "SELECT * FROM "+table+" WHERE sort = "+isRecord, rows, keys)
	c.items = []string{line + " AS line"}
	return c
}

func isDocument(layout *files.Layout) bool { return layout.JSON != nil && !layout.JSON.ByLine }

func rewritable(old *group) error {
	switch {
	case old.layout.Encoding != "UTF-8":
		return fmt.Errorf("%s is in %s, and Spark writes only UTF-8; save it as that", old.shown[0], old.layout.Encoding)
	case old.layout.JSON != nil && old.layout.JSON.Record != "":
		return fmt.Errorf("%s has its records under %s, and Spark would lose what surrounds them; use JSON Lines, or run this on DuckDB", old.shown[0], old.layout.JSON.Record)
	}
	return nil
}

// insert returns the statement that writes the rows of a SELECT as part files in a folder.
func (c *change) insert(folder, query string, options ...string) string {
	format := "parquet"
	if c.layout != nil {
		format, options = "text", append(options, "lineSep "+text(lineEndOf(c.layout)))
	}
	return "INSERT OVERWRITE DIRECTORY USING " + format + " OPTIONS (" + list(append(options, "path "+text(folder))) + ") " + query
}

// write has Spark make a target's next content beside it. The host moves that into place if the process commits.
func (j *job) write(w *plan.Write, rows string, count int64) error {
	if w.Store.File.IsRemote() {
		return j.writeRemote(w, rows)
	}
	return j.host.Stage(w.Store, func(staged, current string) error {
		// The folder lies beside the target because every worker has to reach it.
		scratch, mode := staged+".parts", os.FileMode(0o777)
		if isLocal(j.shell.master) {
			mode = 0o700
		}
		if err := os.Mkdir(scratch, mode); err != nil {
			return atomicfile.Explain("write", w.Store.File.Shown, err)
		}
		defer func() { _ = os.RemoveAll(scratch) }() // or the next run does
		return j.stage(w, rows, count, staged, current, scratch)
	})
}

func (j *job) stage(w *plan.Write, rows string, count int64, staged, current, scratch string) (err error) {
	var old *group
	if w.Mode != plan.Replace {
		if old, _, err = j.surveyFile(w.Store, current, w.Store.File.Shown, w.Store.Schema.Visible(), scratch); err != nil {
			return err
		}
	}
	if j.added = -1; old != nil && count == 0 {
		return explainWrite(w, copyFile(staged, current))
	}
	c, err := j.change(w, rows, old)
	if err != nil {
		return err
	}
	var parts []string
	if count > 0 || c.layout == nil {
		folder := filepath.Join(scratch, "parts")
		events := &j.shell.events
		settled := events.catchUp(j.shell.endMark())
		before := events.output
		if err := j.exec(c.insert(hadoopPath(folder), c.query())); err != nil {
			return err
		}
		// Spark does not notice a worker that has written to a disk of its own.
		settled = settled && events.catchUp(j.shell.endMark())
		if parts = partsIn(folder); len(parts) == 0 || settled && sizeOf(parts) < events.output-before {
			return fmt.Errorf("what the workers wrote for %s cannot be seen from here; use a folder that every machine has at the same path, or a URI such as hdfs://", w.Store.File.Shown)
		}
	}
	if c.layout == nil {
		total, err := joinParquet(staged, parts)
		if old == nil {
			j.added = total
		}
		return explainWrite(w, err)
	}
	return explainWrite(w, c.joinText(w.Store.File, staged, current, parts))
}

func explainWrite(w *plan.Write, err error) error {
	if err == nil {
		return nil
	}
	return atomicfile.Explain("write", w.Store.File.Shown, err)
}

// partsIn lists Spark's part files in the order of their rows.
func partsIn(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder) // the caller reports that there are none
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "part-") {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	numberWidth := func(path string) int { return strings.Index(filepath.Base(path)[len("part-"):], "-") }
	slices.SortStableFunc(paths, func(a, b string) int { return numberWidth(a) - numberWidth(b) })
	return paths
}

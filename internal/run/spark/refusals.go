package spark

import (
	"cmp"
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run/files/cell"
	"millrace/internal/run/files/textfile"
	"millrace/internal/run/portable"
)

// Refusals lists what Spark cannot do with the meaning that it has on DuckDB. It starts nothing and opens no file.
func Refusals(p *plan.Plan, settings plan.Engines) (refusals []portable.Refusal) {
	if err := Vet(settings); err != nil {
		refusals = append(refusals, portable.Refusal{Reason: err.Error()})
	}
	for _, process := range p.Processes {
		refusals = append(refusals, processRefusals(process)...)
	}
	return refusals
}

func processRefusals(process *plan.Process) []portable.Refusal {
	refusals := portable.ProcessRefusals(process, expr.Spark)
	refuse := func(task *plan.Task, reason string) {
		if refusal := (portable.Refusal{Task: task, Reason: reason}); reason != "" && !slices.Contains(refusals, refusal) {
			refusals = append(refusals, refusal)
		}
	}
	for _, task := range process.WithGates() {
		for _, op := range task.Ops() {
			if scan, isScan := op.(*plan.Scan); isScan && !scan.Store.Inline {
				refuse(task, cmp.Or(storeRefusal(scan.Store), readRefusal(scan)))
			}
		}
		for _, w := range task.Writes {
			refuse(task, cmp.Or(storeRefusal(w.Store), writeRefusal(w)))
		}
	}
	return refusals
}

func storeRefusal(store *plan.Store) string {
	file := store.File
	switch {
	case store.Event:
		return "Spark cannot read " + called(store) + ", which holds the event at hand; serve events on DuckDB"
	case file == nil:
		return "Spark works on files, and " + called(store) + " is in a database; make it a file, or choose another engine"
	case !slices.Contains([]plan.FileFormat{plan.CSV, plan.JSON, plan.JSONLines, plan.Parquet}, file.Format):
		return "Spark works on CSV, JSON and Parquet, and " + called(store) + " is " + string(file.Format) + "; convert it on DuckDB first"
	case file.Format == plan.Parquet && file.Gzip:
		return called(store) + " is a Parquet file, which is compressed already; leave out the .gz"
	case !readable.MatchString(encodingOf(file)):
		return "Spark cannot cut " + called(store) + " into lines, as it is in " + encodingOf(file) + "; save it as UTF-8"
	case file.IsRemote() && strings.ContainsAny(file.Path, `?[]{}\`):
		return "Hadoop takes ? [ ] { } and \\ in the URI of " + called(store) + " for a pattern; rename the file"
	case file.IsRemote() && file.Format == plan.JSON:
		return called(store) + " is one JSON document at a URI, which Spark cannot take in parts; use JSON Lines"
	}
	return ""
}

// called names a store within a sentence, where a bare "good" or "Sales" would read as one of its words.
func called(store *plan.Store) string { return "the store " + store.Name() }

func encodingOf(file *plan.File) string {
	encoding, _ := textfile.Named(file.Encoding) // reading reports an unknown one
	return encoding.Name()
}

func readRefusal(scan *plan.Scan) string {
	switch file := scan.Store.File; {
	case file == nil:
		return ""
	case scan.Lenient && (file.Format == plan.JSON || file.Record != ""):
		return "Spark cannot tell the lines of a JSON document, which the error exit gives; use JSON Lines for " + called(scan.Store)
	case isSifted(scan) && scan.Mark.Home.Store.File != nil && scan.Mark.Home.Store.File.IsRemote():
		return "a watermark cannot commit together with " + called(scan.Mark.Home.Store) + ", which is at a URI; filter by a parameter instead"
	}
	return formatRefusal(scan.Store, scan.Columns, formatted)
}

func writeRefusal(w *plan.Write) string {
	file := w.Store.File
	switch {
	case file == nil:
		return ""
	case encodingOf(file) != "UTF-8":
		return "Spark writes only UTF-8, and " + called(w.Store) + " is in " + encodingOf(file) + "; remove its encoding"
	case file.Record != "" && (w.Mode != plan.Replace || file.Format != plan.JSON):
		return "Spark would lose what surrounds the records of " + called(w.Store) + "; replace it as a .json file, or remove its record"
	case slices.ContainsFunc(w.Store.Formats, func(f plan.ColumnFormat) bool { return f.Path != "" }):
		return "Spark writes flat records, and a column of " + called(w.Store) + " has a path; remove it"
	case w.IsKeyed():
		return cmp.Or(formatRefusal(w.Store, w.Store.Schema.Visible(), formatted), formatRefusal(w.Store, w.Columns, formatting))
	}
	return formatRefusal(w.Store, w.Columns, formatting)
}

func formatRefusal(store *plan.Store, columns []int, call func(*cell.Column) expr.Expr) string {
	for _, i := range columns {
		c := cell.Column{Type: store.Schema[i].Type, Format: store.Format(i).Date}
		if c.Format != nil && c.Type.IsTime() && store.File.Format != plan.Parquet {
			if reason := expr.Spark.Refusal(call(&c)); reason != "" {
				return store.Name() + "." + store.Schema[i].Name + ": " + reason
			}
		}
	}
	return ""
}

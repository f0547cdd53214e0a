package script

import (
	"encoding/json"
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// Watermarks lie where a run keeps them and in its form (see package watermark), so that runs and scripts can take turns.

func (e *exporter) againstMark(mark *plan.Watermark) string {
	const cure = "; export --full-load reads every row instead"
	switch {
	case mark == nil || mark.Keeper == nil:
	case e.FullLoad:
		e.note("Left out: the watermark of task " + mark.Task + ". Every row is read each time, so a target that is appended to must be emptied first.")
	case e.dialect == expr.Spark:
		return "a script for Spark keeps no watermark" + cure
	case e.dialect == expr.Postgres && mark.Keeper.File != nil:
		return "psql keeps a watermark only for a table" + cure
	default:
		e.note("The watermark of task " + mark.Task + " is kept where a run keeps it, and each goes on from the other.")
	}
	return ""
}

func (e *exporter) markedScans(process *plan.Process) []*plan.Scan {
	if e.FullLoad {
		return nil
	}
	return process.KeptScans()
}

// openMarks returns the table of a keeper's marks, without those of a target that has gone. It comes before targets are made.
func (e *exporter) openMarks(keeper *plan.Store) string {
	target := keeper.Beside
	var table, isThere string
	if keeper.File != nil {
		if table = e.markFiles[keeper.File.Path]; table == "" {
			table = e.load(keeper, keeper.Schema, heading{})
			e.markFiles[keeper.File.Path] = table
		}
	} else {
		e.createTable(keeper)
		table = strings.Join(e.tableOf(keeper), ".")
	}
	switch {
	case target == nil:
		return table
	case target.File != nil:
		isThere = "EXISTS (SELECT 1 FROM glob(" + e.text(target.File.Path) + "))"
	case e.dialect == expr.Postgres:
		isThere = "to_regclass(" + e.text(strings.Join(e.tableOf(target), ".")) + ") IS NOT NULL"
	default:
		name := target.Table
		if !strings.Contains(name, ".") {
			name = "main." + name
		}
		isThere = "EXISTS (SELECT 1 FROM information_schema.tables WHERE table_catalog = " + e.text(e.tableOf(target)[0]) +
			" AND lower(table_schema || '.' || table_name) = lower(" + e.text(name) + "))"
	}
	e.say("DELETE FROM " + table + " WHERE NOT (" + isThere + ")")
	return table
}

func (e *exporter) saveMarkFile(keeper *plan.Store, table string) {
	e.say("COPY (SELECT * REPLACE (CAST(format AS BIGINT) AS format) FROM " + table + ") TO " + e.text(keeper.File.Path) + " (FORMAT json)")
}

// seen is a detail of a mark, as text.
func seen(key string) string { return "(CAST(seen AS json) ->> '" + key + "')" }

func jsonOf[T string | []string](value T) string {
	text, _ := json.Marshal(value) // texts cannot fail
	return string(text)
}

// differs is true when a list among a mark's details is another than this one.
func (e *exporter) differs(key string, names []string) string {
	if len(names) == 0 {
		return seen(key) + " IS NOT NULL"
	}
	return seen(key) + " IS DISTINCT FROM (CAST(" + e.text("["+jsonOf(names)+"]") + " AS json) ->> 0)"
}

func (e *exporter) isOf(w *plan.Watermark) string {
	return "task = " + e.text(w.Task) + " AND source = " + e.text(w.Source)
}

func (e *exporter) isRound(w *plan.Watermark) string {
	return e.isOf(w) + " AND round = " + e.text(w.Round)
}

func (e *exporter) hasRows(store *plan.Store) string {
	return "EXISTS (SELECT 1 FROM " + e.source(plan.NewScan(store, store.Schema.Visible(), "", false)).From + ")"
}

func keepsRows(w *plan.Write) bool { return w.Mode != plan.Replace && w.Mode != plan.Delete }

// distrust stops the script where going on from the marks could repeat rows or lose them.
func (e *exporter) distrust(scan *plan.Scan, marks string) {
	w := scan.Mark
	var faults []string
	stop := func(when, message string) {
		faults = append(faults, "SELECT "+e.text("task "+w.Task+": "+message)+" AS fault\n  WHERE "+when)
	}
	some := func(test string) string { return "EXISTS (SELECT 1 FROM " + marks + " WHERE " + test + ")" }
	stop(some("CAST(format AS BIGINT) IS DISTINCT FROM 1"), w.Keeper.ID+" are damaged, or were written by a later version of Millrace")
	for _, place := range append([]*plan.Watermark{w}, w.Spares...) {
		home := place.Home
		mayEmpty := place == w && keepsRows(home) && !w.OutlastsRows
		if home.Mode != plan.Append && !mayEmpty {
			continue
		}
		hasRows := e.hasRows(home.Store)
		if home.Mode == plan.Append {
			stop("NOT "+some("true")+" AND "+hasRows, home.Store.ID+" has rows and no watermark, so reading every row could repeat them; set or reset it with millrace watermarks")
		}
		if mayEmpty {
			stop(some(e.isOf(w)+" AND ("+seen("emptied")+" = 'true' OR "+seen("filled")+" = 'true' AND NOT "+hasRows+")"),
				home.Store.ID+" has been emptied, and the watermark would leave out the rows that it had; reset it, or remove the target to load them again")
		}
	}
	var peers []string
	for _, id := range append(slices.Clone(w.Peers), w.Task) {
		peers = append(peers, e.text(id))
	}
	schema := scan.Schema()[:len(scan.Columns)]
	regrouped := some(e.isOf(w) + " AND mark_value <> '' AND " + e.differs("per", w.Per))
	renamed := some("mark_value <> '' AND NOT (" + e.isOf(w) + ") AND (task = " + e.text(w.Task) + " OR task NOT IN (" + list(peers) + ") AND (source = " +
		e.text(w.Source) + " OR " + seen("scenario") + " = " + e.text(w.Scenario) + "))")
	reshaped := some(e.isRound(w) + " AND (mark_value <> '' AND lower(mark_column) <> lower(" + e.text(schema[w.Column].Name) + ") OR concat(" +
		seen("at") + ", " + seen("loose") + ") <> '' AND " + e.differs("columns", schema.Names()) + ")")
	stop(reshaped+"\n  OR NOT "+some(e.isRound(w))+" AND ("+regrouped+"\n  OR "+renamed+")",
		"the watermark was kept for other names or columns; set or reset it with millrace watermarks")
	e.remark("Stop if the watermark of " + w.Task + " cannot be trusted.")
	e.raise("SELECT fault FROM (\n" + strings.Join(faults, "\nUNION ALL ") + "\n) AS faults")
}

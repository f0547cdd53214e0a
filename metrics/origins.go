package metrics

import (
	"strings"

	"millrace/internal/lineage"
	"millrace/internal/words"
	"millrace/metrics/internal/report"
)

// mostListed is how many source columns a cell of the report names.
const mostListed = 40

// origins traces each column of each target.
func (r *Report) origins() (origins []report.Origin) {
	if r.scenario == nil || r.plan == nil {
		return nil
	}
	g := lineage.Of(r.scenario, r.plan, r.options)
	for _, store := range r.plan.Stores {
		if !store.Target {
			continue
		}
		origin := report.Origin{Store: store.Name(), Open: len(origins) == 0}
		for _, column := range g.Columns(store.ID) {
			row := report.ColumnOrigin{Name: column}
			if trace, err := g.Trace(store.ID + "." + column); err != nil {
				row.Feeds = err.Error()
			} else {
				row.Feeds, row.Decides, row.Unknown = sourcesThat(lineage.Feeds, trace), sourcesThat(lineage.Decides, trace), sourcesThat(lineage.Unknown, trace)
			}
			origin.Columns = append(origin.Columns, row)
		}
		origins = append(origins, origin)
	}
	return origins
}

// sourcesThat lists the sources that play one part, as in "Orders: id, day; Shops: id".
func sourcesThat(how lineage.How, trace *lineage.Trace) string {
	var stores []lineage.Place
	columns, n := map[string][]string{}, 0
	for _, source := range trace.Sources {
		if source.How != how {
			continue
		}
		if n++; n > mostListed {
			continue
		}
		if columns[source.Owner] == nil {
			stores = append(stores, source.Place)
		}
		columns[source.Owner] = append(columns[source.Owner], source.Column)
	}
	var parts []string
	for _, store := range stores {
		parts = append(parts, store.Label+": "+strings.Join(columns[store.Owner], ", "))
	}
	if n > mostListed {
		parts = append(parts, "and "+words.Count(n-mostListed, "more column"))
	}
	return strings.Join(parts, "; ")
}

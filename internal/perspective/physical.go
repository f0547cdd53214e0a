package perspective

import (
	"cmp"
	"context"
	"slices"
	"time"

	"millrace/internal/plan"
	"millrace/internal/run/history"
	"millrace/internal/words"
)

// Physical is how something is kept or carried out.
type Physical struct {
	Engine string      `json:"engine,omitempty"` // that runs a process
	Places []Place     `json:"places,omitempty"` // of a store, or of those that a process writes
	Marks  []Watermark `json:"watermarks,omitempty"`
	Runs   []Run       `json:"runs,omitempty"` // newest first
	// Trouble says why the history could not be read.
	Trouble string `json:"trouble,omitempty"`
}

// Place is where a store's rows are. It never holds a server's address, which may hold a secret.
type Place struct {
	Store    Link   `json:"store"`
	Location string `json:"location"`
	Engine   string `json:"engine"` // the database, or the file's format
}

// Run is a process's part in a recorded run.
type Run struct {
	ID      int64         `json:"id"`
	Process Link          `json:"process"`
	State   history.State `json:"state"`
	Started time.Time     `json:"started"`
	Seconds float64       `json:"seconds"`
	history.Rows
}

const lastRuns = 5

var engines = map[string]string{
	string(plan.DuckDB): "DuckDB", string(plan.SQLite): "SQLite", string(plan.Postgres): "PostgreSQL", string(plan.MySQL): "MySQL",
	string(plan.CSV): "CSV", string(plan.FixedWidth): "fixed-width text", string(plan.Workbook): "Excel", string(plan.XML): "XML",
	string(plan.JSON): "JSON", string(plan.JSONLines): "JSON Lines", string(plan.Parquet): "Parquet",
}

func (d *Design) physical(ctx context.Context, party plan.Party) (p Physical) {
	stores := d.stores(party)
	var agents []*plan.Process
	if process := d.process(party); process != nil {
		agents, p.Engine = append(agents, process), "DuckDB, embedded, as one transaction"
		for _, write := range process.Writes {
			if !slices.Contains(stores, write.Store) {
				stores = append(stores, write.Store)
			}
		}
	} else {
		agents = d.agentsOf(stores)
	}
	for _, store := range stores {
		p.Places = append(p.Places, d.placeOf(store))
	}
	for _, process := range agents {
		for _, scan := range process.KeptScans() {
			if party.Sort == plan.AProcess || slices.Contains(stores, scan.Store) || slices.Contains(stores, scan.Mark.Home.Store) {
				p.Marks = append(p.Marks, Watermarks(ctx, scan)...)
			}
		}
	}
	if err := d.readRuns(&p, agents); err != nil {
		p.Trouble = err.Error()
	}
	return p
}

// agentsOf lists the processes that write some stores, or else those that read them.
func (d *Design) agentsOf(stores []*plan.Store) []*plan.Process {
	var writers, readers []*plan.Process
	for _, process := range d.plan.Processes {
		uses := slices.DeleteFunc(d.uses(process), func(use Use) bool {
			return !slices.ContainsFunc(stores, func(store *plan.Store) bool { return store.ID == use.Store.ID })
		})
		if slices.ContainsFunc(uses, func(use Use) bool { return use.Mode != reads }) {
			writers = append(writers, process)
		} else if len(uses) > 0 {
			readers = append(readers, process)
		}
	}
	if writers == nil {
		return readers
	}
	return writers
}

func (d *Design) placeOf(store *plan.Store) Place {
	place := Place{Store: d.link(storeParty(store))}
	switch connection := store.Connection; {
	case store.File != nil:
		if place.Location, place.Engine = store.File.Shown, engines[string(store.File.Format)]; store.File.Sheet != "" {
			place.Location += ", sheet " + store.File.Sheet
		}
	case connection != nil:
		if place.Location, place.Engine = "table "+store.Table, engines[string(connection.Driver)]; store.Table == "" {
			place.Location = "a query"
		}
		settings := d.scenario.Root().Get("connections").Get(connection.ID)
		if connection.Path != "" {
			place.Location += " in " + settings.Get("path").Text()
		} else {
			place.Location += " on " + cmp.Or(settings.Get("label").Text(), connection.ID)
		}
	case store.Event:
		place.Location, place.Engine = "each event as it arrives", "event container"
	case store.Inline:
		place.Location, place.Engine = words.Count(len(store.Rows), "row")+" in the scenario", "inline"
	default:
		place.Location, place.Engine = "not said", "unknown"
	}
	return place
}

func (d *Design) readRuns(p *Physical, agents []*plan.Process) error {
	if len(agents) == 0 || d.scenario.Path() == "" {
		return nil
	}
	log, err := history.Open(d.scenario.Path())
	if err != nil {
		return err
	}
	defer log.Close()
	for _, process := range agents {
		points, err := log.Trend(history.Subject{Process: process.ID}, lastRuns)
		if err != nil {
			return err
		}
		for _, point := range points {
			p.Runs = append(p.Runs, Run{point.Run, Link{plan.AProcess, process.ID, process.Name()}, point.State, point.Started, point.Duration.Seconds(), point.Rows})
		}
	}
	slices.SortStableFunc(p.Runs, func(a, b Run) int { return cmp.Compare(b.ID, a.ID) })
	p.Runs = p.Runs[:min(len(p.Runs), lastRuns)]
	return nil
}

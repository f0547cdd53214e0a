package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"millrace/internal/atomicfile"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/words"
	"millrace/metrics"
	"millrace/model"
)

// Design says which of the paper's graphs and sizes to use. An empty list stands for all.
type Design struct {
	Families     []string
	Nodes, Sizes []int
	Seed         uint64 // of the data and of the order of the runs
}

const mostNodes, largestSize = 200, 100_000

// whole fills in the defaults, and puts the lists in order.
func (d Design) whole(engine plan.Engine) (Design, error) {
	var keys []string
	for _, given := range d.Families {
		found := slices.DeleteFunc(Families(), func(key string) bool {
			return !strings.EqualFold(key, given) && !strings.HasPrefix(key, strings.ToUpper(given)+"-")
		})
		if len(found) == 0 {
			return d, fmt.Errorf("there is no family %s. %s", given, words.Suggest(given, Families()))
		}
		keys = append(keys, found...)
	}
	if d.Families = keys; keys == nil {
		d.Families = Families()
	}
	if engine == plan.OnSpark {
		if d.Families = slices.DeleteFunc(d.Families, func(key string) bool { return key == inInput }); len(d.Families) == 0 {
			return d, errors.New(inInput + " needs a query in a database, and Spark reads files; choose another family or engine")
		}
	}
	ordered := func(given, otherwise []int) []int {
		if len(given) == 0 {
			return otherwise
		}
		return slices.Compact(slices.Sorted(slices.Values(given)))
	}
	d.Nodes, d.Sizes = ordered(d.Nodes, DefaultNodes), ordered(d.Sizes, DefaultSizes)
	switch {
	case d.Nodes[0] < 1 || slices.Max(d.Nodes) > mostNodes:
		return d, fmt.Errorf("a graph has from 1 to %d neutral nodes", mostNodes)
	case d.Sizes[0] < 1 || slices.Max(d.Sizes) > largestSize:
		return d, fmt.Errorf("a size is from 1 to %s times %d rows", words.Number(largestSize), baseRows)
	}
	return d, nil
}

// Check refuses a design or settings that Conduct would.
func (d Design) Check(settings Settings) error {
	_, err := d.whole(settings.Run.Engine)
	return cmp.Or(err, settings.Check())
}

// WriteOut puts the graphs in a new folder as scenario files, with the data of the design's smallest size, and returns
// how many there are. The data is loaded, unless that would write to a server.
func WriteOut(ctx context.Context, dir string, design Design, engine plan.Engine) (int, error) {
	design, err := design.whole(engine)
	if err != nil {
		return 0, err
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return 0, fmt.Errorf("%s is not empty; name a new folder", dir)
	}
	at, graphs := site{engine, design.Sizes[0], "experiment"}, graphsOf(design.Families, design.Nodes)
	if err := writeData(ctx, dir, at.size, design.Seed); err != nil {
		return 0, orCancelled(ctx, err)
	}
	for _, g := range graphs {
		if err := atomicfile.Write(filepath.Join(dir, g.id()+".etl.yaml"), []byte(g.text(at))); err != nil {
			return 0, err
		}
	}
	if err = atomicfile.Write(filepath.Join(dir, "load.etl.yaml"), []byte(loadText(at))); err == nil && engine != plan.OnPostgres {
		_, err = (&lab{dir: dir}).load(ctx, at)
	}
	return len(graphs), orCancelled(ctx, err)
}

// lab is the scratch folder and tables of one experiment.
type lab struct {
	Settings
	dir    string
	tables map[string]*scratchTable
}

// trial is a graph at a size.
type trial struct {
	*Sample
	plan     *plan.Plan
	expected digest
	checked  bool
}

func (l *lab) compile(ctx context.Context, text string) (*plan.Plan, error) {
	scenario := model.Parse(filepath.Join(l.dir, "graph.etl.yaml"), []byte(text))
	if l.Run.Server != "" {
		scenario = scenario.Set(model.Text(l.Run.Server), "connections", "source", "url")
	}
	p, err := sound(ctx, scenario, nil)
	if err != nil {
		return nil, err
	}
	for _, store := range p.Stores {
		if store.Target && isOnServer(store) && l.tables[store.Table] == nil {
			l.tables[store.Table] = &scratchTable{real: store, name: store.Table}
		}
	}
	return p, nil
}

// willWrite notes the tables that a plan is about to make.
func (l *lab) willWrite(p *plan.Plan) {
	for _, store := range p.Stores {
		if store.Target && isOnServer(store) {
			l.tables[store.Table].made = true
		}
	}
}

// load puts the data in place, and returns what every graph must give: the rows of the CSV file.
func (l *lab) load(ctx context.Context, at site) (digest, error) {
	p, err := l.compile(ctx, loadText(at))
	if err != nil {
		return digest{}, err
	}
	server := p.Store("orders").Connection
	if at.engine == plan.OnPostgres {
		if err := execute(ctx, server); err != nil {
			return digest{}, err
		}
	}
	l.willWrite(p)
	err = run.Run(ctx, p, run.Options{}).Err
	if err == nil && at.engine == plan.OnPostgres {
		err = execute(ctx, server, "ANALYZE "+at.table("orders")+", "+at.table("cities"))
	}
	if err != nil {
		return digest{}, fmt.Errorf("cannot load the experiment's data: %w", err)
	}
	return digestOf(ctx, p.Store("orders_file"))
}

// prepare makes the data and compiles the graphs. The trials are by size, smallest first.
func (l *lab) prepare(ctx context.Context, design Design, graphs []graph, pace *pacer) (trials []*trial, err error) {
	prefix := scratchName()
	for _, size := range design.Sizes {
		pace.begin("making " + words.Count(size*baseRows, "row"))
		at := site{l.Run.Engine, size, prefix}
		if err := writeData(ctx, l.dir, size, design.Seed); err != nil {
			return nil, err
		}
		expected, err := l.load(ctx, at)
		if err = errors.Join(err, os.Remove(ordersPath(l.dir, size))); err != nil {
			return nil, err
		}
		for _, g := range graphs {
			p, err := l.compile(ctx, g.text(at))
			if err != nil {
				return nil, fmt.Errorf("graph %s: %w", g.id(), err)
			}
			sample := &Sample{Graph: g.id(), Family: g.family.key, Count: g.count, Measure: g.measure(p), Size: size}
			trials = append(trials, &trial{Sample: sample, plan: p, expected: expected})
		}
	}
	return trials, nil
}

// measure is the figure that the graph's family varies, as the metrics command counts it.
func (g graph) measure(p *plan.Plan) float64 {
	counts := metrics.Of(p).Processes[0]
	return map[string]float64{
		"BN": float64(counts.BN), "JN": float64(counts.JN), "LN": float64(counts.LN), "SN": float64(counts.SN), "RSN": float64(counts.RSN),
		"RbRN": float64(counts.RbRN), "ION": float64(counts.ION), inInput: counts.CA["read"], inScript: counts.CA["script"],
	}[g.family.key]
}

// try runs a trial on targets that do not exist yet.
func (l *lab) try(ctx context.Context, t *trial, timed bool) error {
	l.willWrite(t.plan)
	report, err := l.time(ctx, t.plan)
	if err == nil && timed {
		t.Seconds = append(t.Seconds, secondsOf(report))
		if !t.checked {
			var got digest
			got, err = digestOf(ctx, t.plan.Store("result"))
			t.checked, t.Difference = true, got.differenceFrom(t.expected)
		}
	}
	if err != nil {
		return fmt.Errorf("graph %s failed on %s: %w", t.Graph, words.Count(t.Size*baseRows, "row"), err)
	}
	for _, store := range t.plan.Stores {
		if table := l.tables[store.Table]; store.Target && table != nil {
			if err := table.drop(ctx); err != nil {
				return err
			}
			table.made = false
		}
	}
	return os.RemoveAll(filepath.Join(l.dir, "out"))
}

// Conduct carries out the experiment. A warm-up runs each graph on the smallest data, and one graph on each other size.
// A repeat runs each graph on each size, in an order of its own.
func Conduct(ctx context.Context, design Design, settings Settings) (result *Result, err error) {
	if design, err = design.whole(settings.Run.Engine); cmp.Or(err, settings.Check()) != nil {
		return nil, cmp.Or(err, settings.Check())
	}
	if settings.Run.Engine == plan.OnPostgres && cmp.Or(settings.Run.Server, os.Getenv("MILLRACE_POSTGRES_URL")) == "" {
		return nil, errors.New("the experiment needs a PostgreSQL server; give --server URL, or set MILLRACE_POSTGRES_URL")
	}
	l, start := &lab{Settings: settings, tables: map[string]*scratchTable{}}, time.Now()
	if l.dir, err = os.MkdirTemp("", "millrace-experiment-"); err != nil {
		return nil, atomicfile.Explain("write in", os.TempDir(), err)
	}
	defer func() {
		err = errors.Join(orCancelled(ctx, err), os.RemoveAll(l.dir))
		for _, table := range l.tables {
			err = errors.Join(err, table.remove(ctx))
		}
	}()
	kept, stop := settings.keepSpark(&plan.Plan{})
	defer stop()
	l.Settings = kept
	graphs, sizes := graphsOf(design.Families, design.Nodes), len(design.Sizes)
	pace := &pacer{tell: settings.Progress, total: sizes + settings.Warmups*(len(graphs)+sizes-1) + settings.Repeats*len(graphs)*sizes}
	trials, err := l.prepare(ctx, design, graphs, pace)
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(design.Seed, 1))
	for round := -settings.Warmups; round < settings.Repeats; round++ {
		if round == 0 {
			pace.restart()
		}
		for _, i := range random.Perm(len(trials)) {
			t, doing := trials[i], ""
			if round < 0 {
				if doing = "warming up with "; i >= len(graphs) && i%len(graphs) != 0 {
					continue
				}
			}
			pace.begin(doing + t.Graph + " on " + words.Count(t.Size*baseRows, "row"))
			if err := l.try(ctx, t, round >= 0); err != nil {
				return nil, err
			}
		}
	}
	result = &Result{
		Version: 1, Engine: cmp.Or(settings.Run.Engine, plan.OnDuckDB), Machine: fmt.Sprintf("%s/%s, %s", runtime.GOOS, runtime.GOARCH, words.Count(runtime.NumCPU(), "core")),
		Seed: design.Seed, Warmups: settings.Warmups, Repeats: settings.Repeats, Seconds: time.Since(start).Seconds(), Graphs: len(graphs), Sizes: design.Sizes,
	}
	for _, t := range trials {
		result.Samples = append(result.Samples, t.Sample)
	}
	result.analyse()
	return result, nil
}

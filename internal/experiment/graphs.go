package experiment

import (
	"fmt"
	"slices"
	"strings"

	"millrace/internal/plan"
)

// family is the graphs that vary one measure.
type family struct {
	key, title string
	// node returns the settings of the i-th neutral task, which reads from. Cohesion's families have none.
	node func(i int, from string) string
	// paper has the correlations on SSIS at the sizes 1 and 100, where the paper has any.
	paper []float64
}

var families = []family{
	{"BN", "Branching nodes", func(i int, from string) string {
		return fmt.Sprintf(`{kind: filter, from: %s, where: "quantity <> -%d"}`, from, i)
	}, []float64{-0.82, -0.69}},
	{"JN", "Join nodes", func(i int, from string) string {
		return fmt.Sprintf("{kind: join, from: %s, with: read_cities, match: {city: city}, take: {state_%d: state}}", from, i)
	}, nil},
	{"LN", "Lookup nodes", func(i int, from string) string {
		return fmt.Sprintf("{kind: lookup, from: %s, store: cities, match: {city: city}, take: {state_%d: state}}", from, i)
	}, []float64{-0.90, -0.88}},
	{"SN", "Script nodes", func(i int, from string) string {
		return fmt.Sprintf(`{kind: script, from: {o: %s}, sql: "SELECT %s FROM o WHERE quantity <> -%d"}`, from, selectList(true, false), i)
	}, []float64{-0.93, -0.74}},
	{"RSN", "Row-set nodes", func(i int, from string) string {
		if i%2 == 0 {
			return fmt.Sprintf("{kind: distinct, from: %s}", from)
		}
		return fmt.Sprintf("{kind: sort, from: %s, order: [id]}", from)
	}, []float64{-0.81, -0.72}},
	{"RbRN", "Row-by-row nodes", func(_ int, from string) string {
		return fmt.Sprintf(`{kind: derive, from: %s, set: {customer: "trim(customer)"}}`, from)
	}, []float64{-0.94, -0.93}},
	{"ION", "Input and output nodes", func(i int, _ string) string {
		return fmt.Sprintf("{kind: output, from: read, store: copy_%d, mode: replace}", i)
	}, []float64{-0.88, -0.81}},
	{inInput, "Actions in an input's query", nil, []float64{-0.97, -0.97}},
	{inScript, "Actions in a script", nil, nil},
}

// The two families of cohesion.
const (
	inInput  = "CA-DI"
	inScript = "CA-S"
)

// The paper's numbers of neutral nodes, and its multiples of the smallest data.
var (
	DefaultNodes = []int{1, 3, 5, 8, 10, 15, 20}
	DefaultSizes = []int{1, 100, 500, 1000}
)

// Families lists the keys of the families.
func Families() (keys []string) {
	for _, f := range families {
		keys = append(keys, f.key)
	}
	return keys
}

// graph is a family's design with so many neutral nodes or, for cohesion, so many actions in its script node.
type graph struct {
	family *family
	count  int
}

func (g graph) id() string { return fmt.Sprintf("%s-%02d", g.family.key, g.count) }

func graphsOf(keys []string, nodes []int) (graphs []graph) {
	for i := range families {
		f, counts := &families[i], nodes
		switch {
		case !slices.Contains(keys, f.key):
			continue
		case f.key == inInput:
			counts = []int{2, 3, 4, 5} // extraction is one of them
		case f.key == inScript:
			counts = []int{2, 3, 4}
		}
		for _, count := range counts {
			graphs = append(graphs, graph{f, count})
		}
	}
	return graphs
}

// selectList gives the orders' columns as they are.
func selectList(trims, withState bool) string {
	list := "o.id, o.customer, o.city, o.ordered, o.quantity, o.price, o.address, o.remark"
	if trims {
		list = strings.Replace(list, "o.customer", "trim(o.customer) AS customer", 1)
	}
	if withState {
		list += ", c.state"
	}
	return list
}

// query is a neutral SELECT with the first so many of: a join, a condition, a computed column and a lookup.
func query(actions int, orders, cities string) string {
	sql := "SELECT " + selectList(actions >= 3, true) + " FROM " + orders + " o JOIN " + cities + " c ON c.city = o.city"
	if actions >= 2 {
		sql += " WHERE o.quantity <> -1"
	}
	if actions >= 4 {
		sql += " AND o.city IN (SELECT city FROM " + cities + ")"
	}
	return sql
}

// site is where the data of one size lies: where each engine is at home.
type site struct {
	engine plan.Engine
	size   int
	prefix string // of the tables on a server
}

// connections declares the database, if there is one. The server's URL is filled in afterwards.
func (s site) connections() string {
	switch s.engine {
	case plan.OnSpark:
		return ""
	case plan.OnPostgres:
		return "connections:\n  source: {driver: postgres, url: \"" + serverVariable + "\"}\n"
	}
	return fmt.Sprintf("connections:\n  source: {driver: duckdb, path: data/source-%d.duckdb}\n", s.size)
}

const serverVariable = "${env:MILLRACE_POSTGRES_URL}"

func (s site) table(name string) string {
	if s.engine == plan.OnPostgres {
		return fmt.Sprintf("%s_%s_%d", s.prefix, name, s.size)
	}
	return name
}

func (s site) source(name string) string {
	if s.engine == plan.OnSpark {
		return fmt.Sprintf("file: data/%s-%d.parquet", name, s.size)
	}
	return "connection: source, table: " + s.table(name)
}

func (s site) target(name string) string {
	if s.engine == plan.OnPostgres {
		return s.source(name)
	}
	return "file: out/" + name + ".parquet"
}

// text is the graph as a scenario file. Every graph leaves the orders, unchanged, in the store result.
func (g graph) text(at site) string {
	var stores, tasks strings.Builder
	add := func(to *strings.Builder, id, settings string) {
		indent := "  "
		if to == &tasks {
			indent = "      "
		}
		to.WriteString(indent + id + ": " + settings + "\n")
	}
	store := func(id, place, columns string) { add(&stores, id, "{"+place+", columns: {"+columns+"}}") }
	key, last := g.family.key, "read"
	if key == inInput {
		store("orders", `connection: source, query: "`+query(g.count-1, at.table("orders"), at.table("cities"))+`"`, orderColumns+", state: text")
	} else {
		store("orders", at.source("orders"), orderColumns)
	}
	add(&tasks, "read", "{kind: input, store: orders}")
	if key == "JN" || key == "LN" || key == inScript {
		store("cities", at.source("cities"), cityColumns)
	}
	if key == "JN" || key == inScript {
		add(&tasks, "read_cities", "{kind: input, store: cities}")
	}
	if key == inScript {
		last = "script"
		add(&tasks, last, `{kind: script, from: {orders: read, cities: read_cities}, sql: "`+query(g.count, "orders", "cities")+`"}`)
	}
	for i := 1; g.family.node != nil && i <= g.count; i++ {
		id := fmt.Sprint("neutral_", i)
		add(&tasks, id, g.family.node(i, last))
		if name := fmt.Sprint("copy_", i); key == "ION" {
			store(name, at.target(name), orderColumns)
		} else {
			last = id
		}
	}
	store("result", at.target("result"), orderColumns)
	add(&tasks, "write", "{kind: output, from: "+last+", store: result, mode: replace}")
	return fmt.Sprintf("millrace: 1\nname: \"%s: %d\"\n%sstores:\n%sprocesses:\n  copy_orders:\n    tasks:\n%s", g.family.title, g.count, at.connections(), &stores, &tasks)
}

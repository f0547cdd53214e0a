package lineage

import (
	"errors"
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
	"millrace/internal/sqlplan"
)

// addQuery leads the tables that a store's query reads into the store's columns.
func (b *builder) addQuery(store *owner) {
	b.at = store
	clear(b.ops)
	result, err := b.lowerQuery(store.store)
	if err != nil { // a table or a column that no store declares, or another dialect's function
		result, err = b.resolveQuery(store.store)
	}
	b.at = store
	state := store.ports[0]
	if err != nil {
		unknown := b.addGap("its query cannot be followed: "+err.Error(), b.tablesNamedBy(store)...)
		for _, n := range append([]int32{state.rows}, state.columns...) {
			b.link(n, Unknown, unknown)
		}
		return
	}
	b.link(state.rows, Decides, result.rows)
	for i, n := range state.columns {
		b.link(n, copies, result.find(b, state.schema[i].Name))
	}
}

// standardQuery returns a store's query with the quotes of MySQL and SQLite as PostgreSQL has them.
func standardQuery(store *plan.Store) string {
	return token.ReplaceAllStringFunc(store.Query, func(t string) string {
		switch {
		case len(t) > 1 && t[0] == '`':
			return `"` + strings.ReplaceAll(t[1:len(t)-1], `"`, `""`) + `"`
		case len(t) > 1 && t[0] == '"' && store.Connection.Driver == plan.MySQL:
			return expr.TextValue(t[1 : len(t)-1]).Literal()
		}
		return t
	})
}

// tableName is a table's name without the schema that goes without saying.
func tableName(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(name), "public."), "main.")
}

// declaring lists the stores that are a table of a connection. With no table it lists them all.
func (b *builder) declaring(connection *plan.Connection, table string) []*plan.Store {
	return slices.DeleteFunc(slices.Clone(b.plan.Stores), func(s *plan.Store) bool {
		return s.Table == "" || s.Connection != connection || table != "" && tableName(s.Table) != tableName(table)
	})
}

type noEngine struct{}

func (noEngine) DescribeQuery(string, []string, []plan.Schema) (plan.Schema, error) {
	return nil, errors.New("it does not lower")
}

// lowerQuery follows a query that names only what stores declare, each table by one store and in full.
func (b *builder) lowerQuery(store *plan.Store) (*selection, error) {
	var tables []sqlplan.Table
	for _, s := range b.declaring(store.Connection, "") {
		isFaulty := slices.ContainsFunc(s.Schema, func(c plan.Column) bool { return c.Type.Kind == expr.Untyped })
		if len(s.Schema) > 0 && !isFaulty && len(b.declaring(store.Connection, s.Table)) == 1 {
			tables = append(tables, sqlplan.Table{Name: tableName(s.Table), Rows: flow.Of(plan.NewScan(s, s.Schema.Visible(), "", false))})
		}
	}
	result, err := sqlplan.Lower(standardQuery(store), tables, expr.Env{}, noEngine{})
	if err != nil {
		return nil, err
	}
	schema := result.Rows.Schema()
	if slices.ContainsFunc(store.Schema, func(c plan.Column) bool { return schema.Index(c.Name) < 0 }) {
		return nil, errors.New("a star stands for more than is declared")
	}
	rows := b.relationOf(result.Rows.Op)
	return &selection{names: schema.Names(), columns: plan.Pick(rows.columns, schema.Visible()), rows: rows.rows}, nil
}

// tablesNamedBy lists the declared tables that a query which cannot be followed may read.
func (b *builder) tablesNamedBy(store *owner) []relation {
	var tables []relation
	for _, s := range b.declaring(store.store.Connection, "") {
		name := tableName(s.Table)
		if strings.Contains(strings.ToLower(store.store.Query), name[strings.LastIndexByte(name, '.')+1:]) {
			state := b.byID[s.ID].ports[0]
			tables, store.inputs = append(tables, state.relation), append(store.inputs, input{port: state})
		}
	}
	return tables
}

// table returns a database table as a query sees it: the declared columns, and any other that it is asked for.
func (b *builder) table(connection *plan.Connection, name string) *selection {
	query := b.at
	stores := b.declaring(connection, name)
	var homes []*owner
	for _, s := range stores {
		homes = append(homes, b.byID[s.ID])
	}
	if homes == nil {
		homes = []*owner{b.undeclared(connection, name)}
		b.at = query
	}
	table := &selection{rows: b.add(Decides)}
	for _, home := range homes {
		b.link(table.rows, Decides, home.ports[0].rows)
		query.inputs = append(query.inputs, input{port: home.ports[0]})
	}
	table.known = func(column string) (nodes []int32) {
		for _, s := range stores {
			if n := b.byID[s.ID].ports[0].nodeOf(column); n != none {
				nodes = append(nodes, n)
			}
		}
		return nodes
	}
	table.others = func(column string) int32 {
		if nodes := table.known(column); nodes != nil {
			return b.add(copies, nodes...)
		}
		b.at = b.undeclared(connection, name)
		defer func() { b.at = query }()
		state := b.at.ports[0]
		if state.nodeOf(column) == none {
			state.schema, state.columns = append(state.schema, plan.Column{Name: column}), append(state.columns, b.add(copies))
			b.sources = append(b.sources, source{state.nodeOf(column), b.at, column})
		}
		query.inputs = append(query.inputs, input{port: state})
		return state.nodeOf(column)
	}
	return table
}

// undeclared returns the owner of what no store declares of a table. Where its name is taken, the connection's leads it.
func (b *builder) undeclared(connection *plan.Connection, name string) *owner {
	key := connection.ID + ":" + tableName(name)
	if b.byID[key] == nil {
		id := name
		if task, _ := b.plan.Task(id); task != nil || b.byID[id] != nil {
			id = key
		}
		b.at = b.addOwner(id, id, true)
		b.markSource(b.addPort("", nil))
		b.byID[key] = b.at
	}
	return b.byID[key]
}

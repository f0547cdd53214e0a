package sqlplan

import (
	"maps"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"

	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
)

// followed ends the name of a column that is being followed through a SELECT. It goes wherever the name goes,
// through * and subqueries, and no SQL can spell it.
const followed = "\x00"

// respelling replaces names in SQL text and leaves every other byte alone.
type respelling struct {
	text   string
	tokens []*pg.ScanToken
	with   map[int]string // by token
}

func newRespelling(text string) *respelling {
	scanned, _ := pg.Scan(text) // it has parsed
	tokens := slices.DeleteFunc(scanned.GetTokens(), func(t *pg.ScanToken) bool {
		return t.Token == pg.Token_SQL_COMMENT || t.Token == pg.Token_C_COMMENT
	})
	return &respelling{text, tokens, map[int]string{}}
}

func (r *respelling) tokenAt(location int32) int {
	at, _ := slices.BinarySearchFunc(r.tokens, location, func(t *pg.ScanToken, start int32) int { return int(t.Start - start) })
	return at
}

func (r *respelling) word(token int) string { return r.text[r.tokens[token].Start:r.tokens[token].End] }

func (r *respelling) spells(token int, name string) bool {
	return strings.EqualFold(r.word(token), name) || strings.EqualFold(r.word(token), `"`+strings.ReplaceAll(name, `"`, `""`)+`"`)
}

// lastOf is the token of the column's own name, after any table's.
func (r *respelling) lastOf(ref *pg.ColumnRef) int {
	return r.tokenAt(ref.Location) + 2*(len(ref.Fields)-1)
}

func (r *respelling) String() string {
	var out strings.Builder
	var done int32
	for _, token := range slices.Sorted(maps.Keys(r.with)) {
		out.WriteString(r.text[done:r.tokens[token].Start] + r.with[token])
		done = r.tokens[token].End
	}
	return out.String() + r.text[done:]
}

// RenameInExpression renames a column wherever means says that the name, with that qualifier or none, is the one.
func RenameInExpression(text, from, to string, means func(qualifier string) bool) string {
	const lead = "SELECT "
	syntax, err := expr.ParseSelect(lead + text)
	if err != nil {
		return text
	}
	r := newRespelling(lead + text)
	walk(syntax.Select, func(node proto.Message) bool {
		switch n := node.(type) {
		case *pg.ColumnRef:
			if names := expr.Names(n.Fields); r.spells(r.lastOf(n), from) && means(strings.Join(names[:len(names)-1], ".")) {
				r.with[r.lastOf(n)] = expr.QuoteName(to)
			}
		case *pg.SQLValueFunction: // a column named user
			if at := r.tokenAt(n.Location); r.spells(at, from) && means("") {
				r.with[at] = expr.QuoteName(to)
			}
		}
		return true
	})
	return r.String()[len(lead):]
}

// RenameInScript follows a column of some of the tables through a SELECT, and renames it wherever it is named.
// ok is false when that cannot be done for certain: the SQL does not lower, pairs columns by their names, or uses the new name.
func RenameInScript(text string, tables map[string]plan.Schema, renamedIn []string, from, to string, env expr.Env) (renamed string, ok bool) {
	syntax, err := expr.ParseSelect(text)
	if err != nil {
		return text, false
	}
	r := newRespelling(text)
	for i := range r.tokens {
		if isCall := i+1 < len(r.tokens) && r.word(i+1) == "("; r.spells(i, to) && !isCall && !strings.EqualFold(from, to) {
			return text, false
		}
	}
	pairsByName := false
	walk(syntax.Select, func(node proto.Message) bool {
		if join, isJoin := node.(*pg.JoinExpr); isJoin {
			pairsByName = pairsByName || join.IsNatural || slices.ContainsFunc(expr.Names(join.UsingClause), func(name string) bool { return strings.EqualFold(name, from) })
		}
		return true
	})
	var marked []Table
	for name, schema := range tables {
		if schema = schema.Pick(schema.Visible()); slices.Contains(renamedIn, name) {
			schema[schema.Index(from)].Name += followed
		}
		marked = append(marked, Table{Name: name, Rows: flow.Of(plan.NewValues(schema, nil))})
	}
	syntax.Saw = func(ref *pg.ColumnRef, meaning expr.Expr) {
		if column, isColumn := meaning.(*expr.Column); isColumn && strings.HasSuffix(column.Name, followed) {
			r.with[r.lastOf(ref)] = expr.QuoteName(to)
		}
	}
	if _, err := (&lowering{syntax: syntax, env: env}).query(syntax.Select, marked); err != nil || pairsByName {
		return text, false
	}
	return r.String(), true
}

// RenameResult offers wordings of a SELECT in which a column of its result may have another name, the least changed first.
// The caller must find out which means the same. isAlias says whether the outermost list gives the name.
func RenameResult(text, from, to string) (wordings []string, isAlias bool) {
	syntax, err := expr.ParseSelect(text)
	if err != nil {
		return nil, false
	}
	r, first := newRespelling(text), syntax.Select
	for first.Larg != nil {
		first = first.Larg
	}
	respell := func(node *pg.Node) {
		if ref := node.GetColumnRef(); len(ref.GetFields()) == 1 && r.spells(r.lastOf(ref), from) {
			r.with[r.lastOf(ref)] = expr.QuoteName(to)
		}
	}
	at := slices.IndexFunc(first.TargetList, func(n *pg.Node) bool { return strings.EqualFold(n.GetResTarget().Name, from) })
	if isAlias = at >= 0; isAlias {
		r.with[r.aliasOf(first.TargetList[at].GetResTarget(), from)] = expr.QuoteName(to)
		for _, item := range syntax.Select.SortClause {
			respell(item.GetSortBy().Node)
		}
		wordings = append(wordings, r.String())
		for _, item := range slices.Concat(first.GroupClause, first.DistinctClause) {
			respell(item)
		}
		wordings = append(wordings, r.String())
	}
	for i := range r.tokens {
		if isOther := i+1 < len(r.tokens) && (r.word(i+1) == "(" || r.word(i+1) == "."); r.spells(i, from) && !isOther {
			r.with[i] = expr.QuoteName(to)
		}
	}
	return slices.Compact(append(wordings, r.String())), isAlias
}

// aliasOf finds the token that names an item of a SELECT's list, with AS or without: the last that spells the name.
func (r *respelling) aliasOf(target *pg.ResTarget, name string) int {
	alias, depth := r.tokenAt(target.Location), 0
	for i := alias; i < len(r.tokens); i++ {
		word := strings.ToLower(r.word(i))
		depth += map[string]int{"(": 1, ")": -1, "[": 1, "]": -1}[word]
		switch {
		case depth > 0:
		case r.spells(i, name):
			alias = i
		case slices.Contains([]string{",", "union", "except", "intersect", "order"}, word), word == "from" && !r.spells(i-1, "distinct"):
			return alias
		}
	}
	return alias
}

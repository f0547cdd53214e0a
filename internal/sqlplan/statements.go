package sqlplan

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"

	"millrace/internal/expr"
)

// Tables lists the tables that some statements name and those of them that they change, in lower case and without
// their schemas. known is false when that cannot be told: in another dialect, or for a procedure or a CASCADE.
func Tables(text string) (named, changed []string, known bool) {
	tree, err := expr.ParseStatements(text)
	if err != nil {
		return nil, nil, false
	}
	known = true
	change := func(table *pg.RangeVar) { changed = append(changed, strings.ToLower(table.GetRelname())) }
	for _, raw := range tree.Stmts {
		switch raw.Stmt.GetNode().(type) {
		case *pg.Node_SelectStmt, *pg.Node_InsertStmt, *pg.Node_UpdateStmt, *pg.Node_DeleteStmt, *pg.Node_MergeStmt, *pg.Node_TruncateStmt,
			*pg.Node_CreateStmt, *pg.Node_CreateTableAsStmt, *pg.Node_ViewStmt, *pg.Node_AlterTableStmt, *pg.Node_DropStmt,
			*pg.Node_IndexStmt, *pg.Node_VacuumStmt, *pg.Node_CreateSchemaStmt, *pg.Node_VariableSetStmt:
		default:
			known = false
		}
		walk(raw.Stmt, func(node proto.Message) bool {
			switch n := node.(type) {
			case *pg.RangeVar:
				named = append(named, strings.ToLower(n.Relname))
			case *pg.IndexStmt:
			case *pg.IntoClause:
				change(n.Rel)
			case *pg.ViewStmt:
				change(n.View)
			case *pg.TruncateStmt:
				known = known && n.Behavior != pg.DropBehavior_DROP_CASCADE
				for _, table := range n.Relations {
					change(table.GetRangeVar())
				}
			case *pg.DropStmt:
				known = known && n.Behavior != pg.DropBehavior_DROP_CASCADE
				for _, object := range n.Objects {
					if words := expr.Names(object.GetList().GetItems()); len(words) > 0 {
						changed = append(changed, strings.ToLower(words[len(words)-1]))
					}
				}
			case interface{ GetRelation() *pg.RangeVar }:
				change(n.GetRelation())
			}
			return true
		})
	}
	return named, changed, known
}

// Arguments lists the texts that calls such as function('text') are given in some SQL, each once.
func Arguments(text, function string) []string {
	if !strings.Contains(strings.ToLower(text), function) {
		return nil
	}
	scanned, err := pg.Scan(text)
	if err != nil {
		return nil
	}
	var texts []string
	tokens := scanned.Tokens
	word := func(i int) string { return text[tokens[i].Start:tokens[i].End] }
	for i := 0; i+3 < len(tokens); i++ {
		if strings.EqualFold(word(i), function) && word(i+1) == "(" && tokens[i+2].Token == pg.Token_SCONST && word(i+3) == ")" {
			if argument := strings.ReplaceAll(strings.Trim(word(i+2), "'"), "''", "'"); !slices.Contains(texts, argument) {
				texts = append(texts, argument)
			}
		}
	}
	return texts
}

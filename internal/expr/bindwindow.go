package expr

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// PostgreSQL's frame options.
const (
	frameStated       = 0x1
	frameRows         = 0x4
	frameGroups       = 0x8
	frameFromStart    = 0x20
	frameToEnd        = 0x100
	frameToCurrentRow = 0x400
	frameExcludes     = 0x8000 | 0x10000 | 0x20000
)

func (b *binder) over(window *pg.WindowDef, call *Call) (*Over, error) {
	if name := window.Name; name != "" {
		at := slices.IndexFunc(b.Windows, func(named *pg.Node) bool { return named.GetWindowDef().Name == name })
		if at < 0 {
			return nil, faultf("there is no window %s", name).coded(CodeUnknownName).suggest("Define it as WINDOW " + name + " AS (...).")
		}
		window = b.Windows[at].GetWindowDef()
	}
	if window.Refname != "" {
		return nil, Unsupported("a window that builds on another")
	}
	by, err := b.bindAll(window.PartitionClause)
	if err != nil {
		return nil, err
	}
	over := &Over{By: by}
	for _, node := range window.OrderClause {
		key, err := b.bind(node.GetSortBy().Node)
		if err != nil {
			return nil, err
		}
		over.Order = append(over.Order, KeyOf(key, node.GetSortBy()))
	}
	switch options := window.FrameOptions; {
	case call.Func.IsWindow() && !call.Func.window.framed:
	case options&frameFromStart == 0 || options&(frameExcludes|frameGroups) != 0 || options&(frameToEnd|frameToCurrentRow) == 0:
		return nil, Unsupported("this window frame")
	case options&frameToEnd != 0 || options&frameStated == 0 && len(over.Order) == 0:
	case call.Func.Name == "last_value":
		return nil, Unsupported("last_value over less than its whole group")
	case options&frameRows != 0:
		over.Frame = UpToRow
	default:
		over.Frame = UpToPeers
	}
	return over, nil
}

// KeyOf gives an expression the direction of an ORDER BY item. NULLs come last unless the item says otherwise.
func KeyOf(e Expr, by *pg.SortBy) Key {
	descending := by.SortbyDir == pg.SortByDir_SORTBY_DESC || slices.Contains(Names(by.UseOp), ">")
	return Key{e, descending, by.SortbyNulls == pg.SortByNulls_SORTBY_NULLS_FIRST}
}

package plan

import (
	"slices"

	"millrace/internal/expr"
)

// JoinType says which rows a Join gives. A right join is a left join with its sides swapped, and a
// cross join is an inner join without keys.
type JoinType string

// The join types.
const (
	Inner JoinType = "inner"
	Left  JoinType = "left"
	Full  JoinType = "full"
	Semi  JoinType = "semi" // the left rows that have a match, once each
	Anti  JoinType = "anti" // the left rows that have none
)

// Matches says which of its matches a left row of a Left join is paired with.
type Matches uint8

// The choices.
const (
	AllMatches Matches = iota
	FirstMatch         // the first by Order
	SoleMatch          // the same, but an Assert follows that there was no other, so rules may treat it as AllMatches
)

// JoinKey pairs a left and a right column of the same type.
type JoinKey struct {
	Left, Right int
	NullsEqual  bool
}

// JoinSpec is the settings of a Join.
type JoinSpec struct {
	Type JoinType
	Keys []JoinKey
	// Where, if not nil, must also be true of a pair. It reads the left columns followed by the right ones.
	Where   expr.Expr
	Matches Matches
	Order   []SortKey // over the right columns; NewJoin makes it total
}

// Join pairs rows. Semi and Anti give the left columns. The others give the left columns and then the right ones;
// Left then adds a hidden bool, Found; and SoleMatch a second, Several. Neither is ever NULL.
type Join struct {
	node
	JoinSpec
	Left, Right Op
	Stated      int // how many keys of Order were asked for; the rest break ties
}

// NewJoin pairs the rows of two operators.
func NewJoin(left, right Op, spec JoinSpec) *Join {
	schema := left.Schema()
	if spec.Type != Semi && spec.Type != Anti {
		schema = slices.Concat(schema, right.Schema())
	}
	if spec.Type == Left {
		schema = append(schema, Column{"found", expr.BoolType, true})
	}
	if spec.Matches == SoleMatch {
		schema = append(schema, Column{"several", expr.BoolType, true})
	}
	stated := len(spec.Order)
	if spec.Matches != AllMatches {
		spec.Order = right.Schema().TotalOrder(spec.Order)
	}
	return &Join{node{schema, []Op{left, right}}, spec, left, right, stated}
}

// Found is the position of the column that says whether a left row had a match.
func (j *Join) Found() int { return len(j.Left.Schema()) + len(j.Right.Schema()) }

// Several is the position of the column that says whether a left row had more than one.
func (j *Join) Several() int { return j.Found() + 1 }

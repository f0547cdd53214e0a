package kettle

import (
	"fmt"
	"strings"
)

// deepestAncestor is the distance at which Kettle takes a hierarchy for a cycle, and stops.
const deepestAncestor = 50

// closureTable pairs each child with itself and all its ancestors. Each join doubles the distance that is reached.
func closureTable(s *step) {
	s.needsOneCopy()
	in := s.in()
	parent, child := s.column(in, s.text("parent_id_field")), s.column(in, s.text("child_id_field"))
	if parent.typ.Kind != child.typ.Kind {
		s.refuse("%s and %s have different types", parent.name, child.name)
		return
	}
	s.differs("a child that is listed twice keeps the parent with the smallest id, where the step keeps the last")
	isLink := "parent IS NOT NULL"
	if s.flag("is_root_zero") && parent.typ.IsNumber() {
		isLink = "parent <> 0"
	}
	var sql strings.Builder
	fmt.Fprintf(&sql, "WITH links AS (SELECT min(%s) AS parent, %s AS child FROM hierarchy GROUP BY %[2]s),\n", quote(parent.name), quote(child.name))
	fmt.Fprintf(&sql, "up1 AS (SELECT parent, child, 1 AS steps FROM links WHERE %s)", isLink)
	reach := 1
	for ; reach < deepestAncestor; reach *= 2 {
		fmt.Fprintf(&sql, ",\nup%d AS (SELECT * FROM up%d UNION ALL\n  SELECT b.parent, a.child, a.steps + b.steps FROM up%[2]d a JOIN up%[2]d b ON b.child = a.parent WHERE a.steps = %[2]d)", 2*reach, reach)
	}
	fmt.Fprintf(&sql, "\nSELECT child AS %s, child AS %s, 0 AS %s FROM links UNION ALL\n", quote(parent.name), quote(child.name), quote(s.text("distance_field")))
	fmt.Fprintf(&sql, "SELECT parent, child, CASE WHEN steps < %d THEN steps ELSE CAST('a cycle above ' || child AS int) END FROM up%d", deepestAncestor, reach)
	s.give(s.task("script", stream{}, set("from", pairs{{"hierarchy", in.ref}}), set("sql", sql.String())).styled(parent, child))
}

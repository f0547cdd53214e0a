package sqlgen

// InFedOrder returns a SELECT of the columns c0, c1... of a table that holds all that a feed gave, in the feed's order.
func InFedOrder(table string, width int) string {
	return "SELECT " + list(numbered("c", width)) + " FROM " + table + " ORDER BY " + FeedOrdinal
}

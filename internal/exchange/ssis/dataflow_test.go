package ssis

import (
	"strings"
	"testing"

	"millrace/internal/exchange/build"
)

const errorOut = `isErrorOut="true"`

func TestDerivedColumnsSeeTheRowAsItCame(t *testing.T) {
	swap := input("d.in", used("a[x]", `usageType="readWrite"`, "Expression", "#{a[y]}"), used("a[y]", `usageType="readWrite"`, "Expression", "#{a[x]}"))
	p := load(t, flowTask("a>d d>o", table("a", "x i4", "y i4"),
		part("d", "Microsoft.DerivedColumn", "", swap, output("d.out", "", "", made("d[x]", "i4", "", "Expression", "#{a[x]} / 2 + @[User::n]"))),
		sink("o", "a[x] i4", "a[y] i4", "d[x] wstr")), "")
	p.wantRows(tables{"a": "7|1"}, tables{"o": "1|7|8"})
	p.wantStatus("d", build.Exact, "")
}

func TestDispositions(t *testing.T) {
	converted := func(name, dataType, attributes, source string) string {
		return made("c["+name+"]", dataType, attributes, "SourceInputColumnLineageID", "#{a["+source+"]}")
	}
	load(t, flowTask("a>c c>o c.bad>e", table("a", "x wstr", "y wstr"),
		part("c", "DTSTransform.DataConvert.3", "", input("c.in"), output("c.out", "", "",
			converted("n", "i4", `errorRowDisposition="IgnoreFailure"`, "y"),
			converted("cut", "wstr", `length="1" truncationRowDisposition="IgnoreFailure"`, "x"),
			converted("short", "wstr", `length="2" truncationRowDisposition="RedirectRow"`, "x")),
			output("c.bad", errorOut, "", made("c[ErrorCode]", "i4", ""))),
		sink("o", "c[n] i4", "c[cut] wstr", "c[short] wstr"), sink("e", "a[x] wstr", "c[ErrorCode] i4")), "").
		wantRows(tables{"a": "ab|1,cd|no,efg|3"}, tables{"o": "1|a|ab,NULL|c|cd", "e": "efg|NULL"})
}

func TestASplitGoesByItsOrderOfEvaluation(t *testing.T) {
	load(t, flowTask("a>s s.big>o s.some>p s.rest>q s.bad>e", table("a", "x i4"),
		part("s", "Microsoft.ConditionalSplit", "", input("s.in"),
			output("s.some", "", props("Expression", "#{a[x]} > 1", "EvaluationOrder", "1")),
			output("s.big", `errorRowDisposition="RedirectRow"`, props("Expression", "#{a[x]} > 5", "EvaluationOrder", "0")),
			output("s.rest", "", props("IsDefaultOut", "true")), output("s.bad", errorOut, "")),
		sink("o", "a[x] i4"), sink("p", "a[x] i4"), sink("q", "a[x] i4"), sink("e", "a[x] i4")), "").
		wantRows(tables{"a": "1,3,9,NULL"}, tables{"o": "9", "p": "3", "q": "1", "e": "NULL"})
}

func TestLookupAndUnion(t *testing.T) {
	to := func(lineage, name string) string { return used(lineage, "", "OutputColumnLineageID", "#{u["+name+"]}") }
	load(t, flowTask("a>l l>u.one l.none>u.two u>o", table("a", "x i4"),
		part("l", "Microsoft.Lookup", props("SqlCommand", "select * from [r]", "NoMatchBehavior", "1"), input("l.in", used("a[x]", "", "JoinToReferenceColumn", "id")),
			output("l.out", "", "", made("l[x]", "wstr", "", "CopyFromReferenceColumn", "name")), output("l.none", "", "")),
		part("u", "Microsoft.UnionAll", "", input("u.one", to("a[x]", "k"), to("l[x]", "x"))+input("u.two", to("a[x]", "k")),
			output("u.out", "", "", made("u[k]", "i4", ""), made("u[x]", "wstr", ""))),
		sink("o", "u[k] i4", "u[x] wstr")), "").
		wantRows(tables{"a": "1,2", "r": "1|one,1|one"}, tables{"o": "1|one,2|NULL"})
}

func TestALookupKeepsTheConditionOfItsQueryForEachRow(t *testing.T) {
	looking := func(condition string) imported {
		settings := props("CacheType", "1", "SqlCommandParam", "select * from (select * from r) [refTable] where [refTable].[id] "+condition)
		return load(t, flowTask("a>l l>o", table("a", "x i4", "live i4"), part("l", "Microsoft.Lookup", settings, input("l.in", used("a[x]", "", "JoinToReferenceColumn", "id")),
			output("l.out", "", "", made("l[v]", "wstr", "", "CopyFromReferenceColumn", "name"))), sink("o", "l[v] wstr")), "")
	}
	looking("= ? AND [refTable].[live] = 1;").wantRows(tables{"a": "1|0", "r": "1|old|0,1|present|1"}, tables{"o": "present"})
	looking("> ?").wantStatus("l", build.Opaque, "not a plain comparison")
}

func TestAFullJoinKeepsEachSidesKeyAndPairsNulls(t *testing.T) {
	from := func(name, lineage string) string {
		return made("j["+name+"]", "i4", "", "InputColumnID", "#{in "+lineage+"}")
	}
	load(t, flowTask("a>j.left b>j.right j>o", table("a", "k i4"), table("b", "k i4", "v i4"),
		part("j", "Microsoft.MergeJoin", props("JoinType", "0", "NumKeyColumns", "1", "TreatNullsAsEqual", "true"),
			input("j.left", used("a[k]", ""))+input("j.right", used("b[k]", ""), used("b[v]", "")),
			output("j.out", "", "", from("k", "a[k]"), from("v", "b[v]"))),
		sink("o", "j[k] i4", "j[v] i4")), "").
		wantRows(tables{"a": "NULL,0,1", "b": "NULL|7,1|8,2|9"}, tables{"o": "0|NULL,1|8,NULL|7,NULL|9"})
}

func TestSortAggregatePivotAndUnpivot(t *testing.T) {
	total := func(name, kind string) string {
		return made("g["+name+"]", "i8", "", "AggregationType", kind, "AggregationColumnId", "#{a[n]}")
	}
	cell := func(name string) string {
		return made("p["+name+"]", "i4", "", "SourceColumn", "#{a[n]}", "PivotKeyValue", name)
	}
	back := func(lineage, to, key string) string {
		return used(lineage, "", "DestinationColumn", "#{u["+to+"]}", "PivotKeyValue", key)
	}
	load(t, flowTask("a>m m.1>s m.2>g m.3>p p>u s>o g>q u>r", table("a", "k i4", "q wstr", "n i4"),
		part("m", "Microsoft.Multicast", "", input("m.in"), output("m.1", "", ""), output("m.2", "", ""), output("m.3", "", "")),
		part("s", "Microsoft.Sort", props("EliminateDuplicates", "true"), input("s.in", used("a[k]", "", "NewSortKeyPosition", "-1")),
			output("s.out", "", "", made("s[key]", "i4", "", "SortColumnId", "#{a[k]}"))),
		part("g", "Microsoft.Aggregate", "", input("g.in"), output("g.out", "", "",
			made("g[k]", "i4", "", "AggregationType", "0", "AggregationColumnId", "#{a[k]}"), total("n", "4"), total("rows", "2"), total("least", "6"))),
		part("p", "Microsoft.Pivot", "", input("p.in", used("a[k]", "", "PivotUsage", "1"), used("a[q]", "", "PivotUsage", "2"), used("a[n]", "", "PivotUsage", "3")),
			output("p.out", "", "", made("p[k]", "i4", "", "SourceColumn", "#{a[k]}"), cell("x"), cell("y"))),
		part("u", "Microsoft.UnPivot", "", input("u.in", back("p[k]", "k", ""), back("p[x]", "v", "first"), back("p[y]", "v", "second")),
			output("u.out", "", "", made("u[k]", "i4", ""), made("u[v]", "i4", ""), made("u[which]", "wstr", "", "PivotKey", "true"))),
		sink("o", "s[key] i4"), sink("q", "g[k] i4", "g[n] i8", "g[rows] i8", "g[least] i8"), sink("r", "u[k] i4", "u[which] wstr", "u[v] i4")), "").
		wantRows(tables{"a": "1|x|2,1|y|3,2|x|4"}, tables{"o": "1,2", "q": "1|5|2|2,2|4|1|4", "r": "1|first|2,1|second|3,2|first|4"})
}

func TestAChangingDimensionTellsEachChange(t *testing.T) {
	role := func(name, kind string) string { return used("a["+name+"]", "", "ColumnType", kind) }
	load(t, flowTask("a>d d.Unchanged>o d.New>p d.Changing>q d.Historical>r", table("a", "k i4", "one i4", "two i4"),
		part("d", "Microsoft.SCD", props("SqlCommand", "SELECT * FROM dim", "CurrentRowWhere", "[ended] IS NULL", "IncomingRowChangeType", "1"),
			input("d.in", role("k", "1"), role("one", "2"), role("two", "3")),
			output("d.Unchanged", "", ""), output("d.New", "", ""), output("d.Changing", "", ""), output("d.Historical", "", "")),
		sink("o", "a[k] i4"), sink("p", "a[k] i4"), sink("q", "a[k] i4"), sink("r", "a[k] i4")), "").
		wantRows(tables{"a": "1|0|0,2|0|0,3|1|0,4|1|1", "dim": "1|0|0|NULL,2|0|0|2020-01-01,3|0|0|NULL,4|0|0|NULL"}, tables{"o": "1", "p": "2", "q": "3", "r": "4"})
}

func TestACommandByKeyBecomesAnOutput(t *testing.T) {
	run := func(sql string, columns ...string) imported {
		return load(t, flowTask("a>c", table("a", "k i4", "v wstr"), part("c", "Microsoft.OLEDBCommand", props("SqlCommand", sql), filled("c.in", columns...))), "")
	}
	run("UPDATE [t] SET [name] = ? WHERE [id] = ?", "a[v] wstr", "a[k] i4").wantRows(tables{"a": "1|new", "t": "old|1,old|2"}, tables{"t": "new|1,old|2"})
	run("delete from t where (id = ?);", "a[k] i4").wantRows(tables{"a": "1|x", "t": "1,2"}, tables{"t": "2"})
	run("UPDATE t SET n = n + 1 WHERE id = ?", "a[k] i4").wantStatus("c", build.Opaque, "plain UPDATE")
}

func TestAFlatFileIsReadByPositionAndEmptyCellsAreZero(t *testing.T) {
	source := part("f", "Microsoft.FlatFileSource", props("RetainNulls", "false"), "", output("f.out", "", "", made("f[id]", "i4", ""), made("f[name]", "wstr", "")))
	p := load(t, flowTask("f>o", strings.Replace(source, `"db"`, `"file"`, 1), sink("o", "f[id] i4", "f[name] wstr")), "")
	p.wantRows(tables{"": "NULL|NULL,1|a"}, tables{"o": "0|,1|a"})
	for key, want := range map[string]string{"file": "in/list.txt", "separator": ";", "skip": "1", "header": "false", "encoding": "windows-1252"} {
		p.wantSetting("stores/list/"+key, want)
	}
}

func TestWhatIsNotMappedIsOpaqueAndPassesItsColumnsOn(t *testing.T) {
	p := load(t, flowTask("a>m m>z z>o", table("a", "x i4"),
		part("m", "Microsoft.Multicast", props("Novelty", "1"), input("m.in"), output("m.out", `synchronousInputId="m.in"`, "")),
		part("z", "Microsoft.FuzzyLookup", "", input("z.in"), output("z.out", `synchronousInputId="z.in"`, "", made("z[score]", "r4", ""))),
		sink("o", "a[x] i4", "z[score] r4")), "")
	p.wantStatus("m", build.Opaque, "Novelty")
	p.wantStatus("z", build.Opaque, "no task like it")
	p.wantStatus("o", build.Exact, "")
	p.wantSetting("connections/db/url", "${env:DB_URL}")
}

package kettle

import (
	"context"
	"fmt"
	"html"
	"slices"
	"strings"
	"testing"

	"millrace/internal/compile"
	"millrace/internal/eval"
	"millrace/internal/exchange/build"
	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/model"
)

const warehouseXML = `<connection><name>dw</name><server>db.example</server><type>POSTGRESQL</type><access>Native</access><database>my dw</database>
<port>5432</port><username>etl</username><password>Encrypted 2be98afc</password></connection>`

// tagsXML writes "a=1 b=2" as elements. A + stands for a space.
func tagsXML(settings string) (xml string) {
	for _, each := range strings.Fields(settings) {
		name, value, _ := strings.Cut(each, "=")
		xml += fmt.Sprintf("<%s>%s</%[1]s>", name, html.EscapeString(strings.ReplaceAll(value, "+", " ")))
	}
	return xml
}

func inXML(name string, each ...string) (xml string) {
	for _, settings := range each {
		xml += "<" + name + ">" + tagsXML(settings) + "</" + name + ">"
	}
	return xml
}

func dbStepXML(name, kind, options string) string {
	return stepXML(name, kind, "<connection>dw</connection>"+options)
}

func sqlXML(sql string) string { return "<sql>" + html.EscapeString(sql) + "</sql>" }

// tableWorld gives every table and query the same lines, of which the first names the columns.
type tableWorld struct {
	fileWorld
	lines []string
}

func (w tableWorld) Read(_ context.Context, store *plan.Store, columns []int) (records []plan.Record, err error) {
	if store.File != nil {
		return nil, nil
	}
	names := strings.Split(w.lines[0], "|")
	for _, line := range w.lines[1:] {
		var record plan.Record
		for _, at := range columns {
			column := store.Schema[at]
			var value expr.Value
			if cell := strings.Split(line, "|")[slices.Index(names, column.Name)]; cell != "NULL" {
				var ok bool
				if value, ok = expr.ParseValue(cell, column.Type); !ok {
					return nil, fmt.Errorf("%s is no %s", cell, column.Type)
				}
			}
			record.Values = append(record.Values, value)
		}
		records = append(records, record)
	}
	return records, nil
}

type dbOutcome struct {
	t *testing.T
	*eval.Result
}

// over runs the pipeline against a table, and keeps the rows of the step "end".
func (p *imported) over(lines ...string) dbOutcome {
	p.t.Helper()
	end := p.entry("end")
	scenario := p.scenario.Set(model.Map(build.Text("file", "seen.csv")), "stores", "seen").
		Set(model.Map(build.Text("kind", "output"), build.Text("from", end.ID), build.Text("store", "seen")), "processes", end.Process, "tasks", "see")
	compiled := compile.Scenario(p.t.Context(), scenario, compile.Options{})
	result, err := eval.Run(p.t.Context(), compiled.Plan, tableWorld{lines: lines})
	if err != nil || compiled.Errors() > 0 {
		p.t.Fatalf("%v\n%v\n%+v", err, compiled.Diagnostics, p.report)
	}
	return dbOutcome{p.t, result}
}

func (o dbOutcome) want(store, columns string, want ...string) dbOutcome {
	o.t.Helper()
	table := o.Targets[store]
	var got []string
	for _, row := range table.Rows {
		var cells []string
		for name := range strings.SplitSeq(columns, "|") {
			cells = append(cells, row[table.Schema.Index(name)].String())
		}
		got = append(got, strings.Join(cells, "|"))
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		o.t.Errorf("%s holds %q, want %q (abort: %v)", store, got, want, o.Abort)
	}
	return o
}

func throughDB(t *testing.T, in, kind, options string) *imported {
	t.Helper()
	return pipeline(t, warehouseXML, in, dbStepXML("x", kind, options), stepXML("end", "Dummy", ""), hops("in>x>end"))
}

func TestConnectionsKeepNoPassword(t *testing.T) {
	p := pipeline(t, warehouseXML, inXML("connection", "name=erp type=ORACLE server=h"), dbStepXML("a", "TableInput", sqlXML("select count(*) n from t")),
		stepXML("b", "TableInput", tagsXML("connection=erp")+sqlXML("select 1 n from dual")))
	if got, want := p.scenario.Root().Get("connections").Get("dw").Get("url").Text(), "postgres://etl:${env:DW_PASSWORD}@db.example:5432/my%20dw"; got != want {
		t.Errorf("the url is %s, want %s", got, want)
	}
	p.wantStatus("a", "exact")
	p.wantStatus("b", "approximate", "no driver for ORACLE")
}

func TestTableInputGuessesAndSaysSo(t *testing.T) {
	group := "<group>" + inXML("field", "name=shop") + "</group><fields>" + inXML("field", "aggregate=s subject=v type=SUM") + "</fields>"
	p := pipeline(t, warehouseXML, dbStepXML("in", "TableInput", sqlXML("select * from t")), stepXML("g", "MemoryGroupBy", group), hops("in>g"))
	p.wantStatus("in", "approximate", "shop as text, v as decimal(28,10)", "only those that later steps name")

	p = pipeline(t, warehouseXML, dbStepXML("in", "TableInput", sqlXML("select * from t")), dbStepXML("out", "TableOutput", tagsXML("table=u")), hops("in>out"))
	p.wantStatus("in", "opaque", "out may use columns")
}

func TestTableInputWithArguments(t *testing.T) {
	throughDB(t, grid("in", "tag:String,low:Integer,high:Integer", "a|1|2", "b|2|9"), "TableInput",
		tagsXML("lookup=in execute_each_row=Y")+sqlXML("select ? as tag, v from t where n between ? and ?")).
		over("v|by_1_n", "one|1", "two|2", "ten|10").want("seen", "tag|v", "a|one", "a|two", "b|two")
}

func TestGroupedQueryTakesItsArgumentsFromTheServer(t *testing.T) {
	grouped := tagsXML("lookup=in execute_each_row=Y") + sqlXML("select count(*) n from t where shop = ?")
	p := throughDB(t, dbStepXML("in", "TableInput", sqlXML("select shop from s")), "TableInput", grouped)
	p.wantStatus("x", "approximate", "LATERAL")
	want := "SELECT result.* FROM (\nselect shop from s\n) arguments, LATERAL (\nselect count(*) n from t where shop = arguments.shop\n) result ORDER BY arguments.shop"
	if got := p.scenario.Root().Get("stores").Get("x_query").Get("query").Text(); got != want {
		t.Errorf("the query is %s", got)
	}
	throughDB(t, grid("in", "shop:String", "a"), "TableInput", grouped).wantStatus("x", "opaque", "groups")
}

func TestDatabaseJoinTakesTheFirstMatch(t *testing.T) {
	throughDB(t, grid("in", "k:Integer,v:String", "1|a", "2|b"), "DBJoin",
		tagsXML("rowlimit=1 outer_join=Y")+sqlXML("select v from t where k = ? order by seq_id desc")+"<parameter>"+inXML("field", "name=k type=Integer")+"</parameter>").
		over("v|by_1_k|by_2_seq_id", "old|1|9", "new|1|10").want("seen", "k|v|v_1", "1|a|new", "2|b|NULL")
}

func TestDatabaseLookupDefaultsOnlyWithoutAMatch(t *testing.T) {
	lookup := "<lookup>" + tagsXML("table=t") + inXML("key", "name=k field=k condition==", "name=k field=top condition=>") +
		inXML("value", "name=v rename=w default=none type=String") + "</lookup>"
	throughDB(t, grid("in", "k:Integer", "1", "2", "3"), "DBLookup", lookup).
		over("k|top|v", "1|5|a", "2|5|NULL", "3|3|c").want("seen", "k|w", "1|a", "2|NULL", "3|none")
}

func TestWritingTables(t *testing.T) {
	byKey := func(values ...string) string {
		return "<lookup>" + tagsXML("table=t") + inXML("key", "name=id field=k condition==") + inXML("value", values...) + "</lookup>"
	}
	const key, a = "name=k rename=id update=N", "name=a rename=x update=Y"
	for _, c := range []struct {
		kind, options, columns string
		want                   []string
	}{
		{"TableOutput", tagsXML("table=t truncate=Y specify_fields=Y") + "<fields>" + inXML("field", "column_name=k stream_name=id") + "</fields>", "k", []string{"2", "3"}},
		{"PGBulkLoader", tagsXML("table=t load_action=INSERT") + inXML("mapping", "stream_name=k field_name=id"), "k", []string{"1", "2", "2", "3"}},
		{"InsertUpdate", byKey(key, a), "k|a", []string{"1|p", "2|new", "3|more"}},
		{"InsertUpdate", byKey(key, a, "name=b rename=b update=N"), "k|a|b", []string{"1|p|q", "2|new|s", "3|more|z"}},
		{"InsertUpdate", byKey(key, a) + tagsXML("update_bypassed=Y"), "k|a", []string{"1|p", "2|r", "3|more"}},
		{"Update", byKey("name=a rename=x") + tagsXML("error_ignored=Y ignore_flag_field=hit"), "k|a", []string{"1|p", "2|new"}},
		{"Delete", byKey(), "k", []string{"1"}},
		{"SynchronizeAfterMerge", byKey(key, a) + tagsXML("operation_order_field=b order_update=y order_delete=z"), "k|a", []string{"1|p", "2|new"}},
	} {
		t.Run(c.kind, func(t *testing.T) {
			throughDB(t, grid("in", "id:Integer,x:String,b:String", "2|new|y", "3|more|z"), c.kind, c.options).
				over("k|a|b", "1|p|q", "2|r|s").want("t", c.columns, c.want...).want("seen", "id", "2", "3")
		})
	}
}

func TestATruncateBeforeAnOutputReplaces(t *testing.T) {
	load := func(sql string) *imported {
		return pipeline(t, warehouseXML, grid("in", "k:Integer", "7"), dbStepXML("clear", "ExecSQL", sqlXML(sql)), dbStepXML("x", "TableOutput", tagsXML("table=t")),
			stepXML("end", "Dummy", ""), hops("in>x>end"))
	}
	load("truncate table t").over("k", "1").want("t", "k", "7")
	load("delete from t where k < 0").wantStatus("clear", "opaque", "sql step")
}

func TestCombinationLookupNumbersNewMembersAsTheyCome(t *testing.T) {
	fields := "<fields>" + inXML("key", "name=c lookup=colour") + inXML("return", "name=id creation_method=tablemax") + "</fields>"
	throughDB(t, grid("in", "c:String", "red", "white", "", "blue", "white"), "CombinationLookup", tagsXML("table=t")+fields).
		over("id|colour", "4|red", "5|NULL").
		want("seen", "c|id", "NULL|5", "blue|7", "red|4", "white|6", "white|6").want("t", "id|colour", "4|red", "5|NULL", "6|white", "7|blue")
}

func TestDimensionLookup(t *testing.T) {
	in := grid("in", "code:String,town:String,name:String,day:Date:yyyy-MM-dd", "a|Oslo|Ann|2024-05-01", "b|Rome|Bob|2024-05-01", "c|Bern|Cy|2024-05-01")
	options := func(update string, fields ...string) string {
		return tagsXML("table=t min_year=1900 max_year=2199 update="+update) + "<fields>" + inXML("key", "name=code lookup=code") + inXML("date", "name=day from=since to=until") +
			inXML("field", fields...) + inXML("return", "name=tk creation_method=tablemax version=v") + "</fields>"
	}
	const first, last = "1900-01-01 00:00:00", "2199-12-31 23:59:59"
	table := []string{"tk|v|code|town|name|since|until", "1|1|a|Oslo|An|" + first + "|" + last, "2|1|b|Nice|Bo|" + first + "|" + last}
	throughDB(t, in, "DimensionLookup", options("N", "name=was lookup=town update=String")).over(table...).
		want("seen", "code|tk|was", "a|1|Oslo", "b|2|Nice", "c|0|NULL")
	throughDB(t, in, "DimensionLookup", options("Y", "name=town lookup=town update=Insert", "name=name lookup=name update=Punch+through")).over(table...).
		want("seen", "code|tk", "a|1", "b|3", "c|4").
		want("t", table[0], "1|1|a|Oslo|Ann|"+first+"|"+last, "2|1|b|Nice|Bob|"+first+"|2024-05-01 00:00:00",
			"3|2|b|Rome|Bob|2024-05-01 00:00:00|"+last, "4|1|c|Bern|Cy|"+first+"|"+last)
}

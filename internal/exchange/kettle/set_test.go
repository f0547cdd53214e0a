package kettle

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// listXML writes a list of elements, each given as "key=value,key=value".
func listXML(list, item string, items ...string) string {
	var xml strings.Builder
	for _, settings := range items {
		xml.WriteString("<" + item + ">")
		for setting := range strings.SplitSeq(settings, ",") {
			key, value, _ := strings.Cut(setting, "=")
			xml.WriteString("<" + key + ">" + value + "</" + key + ">")
		}
		xml.WriteString("</" + item + ">")
	}
	return "<" + list + ">" + xml.String() + "</" + list + ">"
}

func fieldList(items ...string) string { return listXML("fields", "field", items...) }

const (
	groupedByK = `<group><field><name>k</name></field></group>`
	countingN  = `<valuename>n</valuename><start_at>1</start_at><increment_by>1</increment_by>`
	mergedOnK  = `<step1>a</step1><step2>b</step2><keys_1><key>k</key></keys_1><keys_2><key>k</key></keys_2>`
)

// TestStepsOverOneStream numbers the rows that come out, so that their order is checked too.
func TestStepsOverOneStream(t *testing.T) {
	mixed := []string{"b|1", "b|", "A|4", "a|2", "|9", "b|7"}
	for _, c := range []struct {
		name, kind, options string
		rows, want          []string
	}{
		{"a sort is stable, with NULL first", "SortRows", fieldList("name=k,ascending=Y,case_sensitive=N"), mixed, []string{"NULL|9|1", "A|4|2", "a|2|3", "b|1|4", "b|NULL|5", "b|7|6"}},
		{"a sort downwards has NULL last", "SortRows", fieldList("name=k,ascending=N,case_sensitive=Y", "name=v,ascending=Y"), mixed, []string{"b|NULL|1", "b|1|2", "b|7|3", "a|2|4", "A|4|5", "NULL|9|6"}},
		{"a unique sort keeps the first", "SortRows", `<unique_rows>Y</unique_rows>` + fieldList("name=k,ascending=Y,case_sensitive=N"), mixed, []string{"NULL|9|1", "A|4|2", "b|1|3"}},
		{"groups are runs", "GroupBy", groupedByK + fieldList("aggregate=v,subject=v,type=SUM", "aggregate=c,type=COUNT_ANY"), mixed, []string{"b|1|2|1", "A|4|1|2", "a|2|1|3", "NULL|9|1|4", "b|7|1|5"}},
		{
			"aggregates by order", "GroupBy",
			fieldList("aggregate=a,subject=v,type=FIRST", "aggregate=b,subject=v,type=LAST", "aggregate=c,subject=v,type=FIRST_INCL_NULL", "aggregate=d,subject=v,type=LAST_INCL_NULL",
				"aggregate=e,subject=k,type=CONCAT_COMMA", "aggregate=f,subject=v,type=CONCAT_DISTINCT,valuefield=;", "aggregate=g,subject=v,type=AVERAGE"),
			[]string{"z|", "y|10", "|9", "x|10", "w|3", "v|"},
			[]string{"10|3|NULL|NULL|z, y, x, w, v|3;9;10|8|1"},
		},
		{
			"statistics", "GroupBy",
			fieldList("aggregate=a,subject=v,type=PERCENTILE,valuefield=25", "aggregate=b,subject=v,type=PERCENTILE_NEAREST_RANK,valuefield=50", "aggregate=c,subject=v,type=MEDIAN", "aggregate=d,subject=v,type=STD_DEV"),
			[]string{"a|9", "a|2", "a|4", "a|4", "a|4", "a|5", "a|", "a|5", "a|7"},
			[]string{"4|4|4.5|2|1"},
		},
		{"values on lines", "GroupBy", fieldList("aggregate=a,subject=k,type=CONCAT_STRING_CRLF"), []string{"b|1", "a|2"}, []string{"b\na|1"}},
		{"all rows", "GroupBy", `<all_rows>Y</all_rows><add_linenr>Y</add_linenr><linenr_fieldname>l</linenr_fieldname>` + groupedByK + fieldList("aggregate=s,subject=v,type=CUM_SUM"), []string{"b|5", "b|1", "a|2"}, []string{"b|5|5|1|1", "b|1|6|2|2", "a|2|2|1|3"}},
		{"lag stays in its run", "AnalyticQuery", groupedByK + fieldList("aggregate=p,subject=v,type=LAG,valuefield=1"), []string{"b|5", "b|1", "a|2", "b|3"}, []string{"b|5|NULL|1", "b|1|5|2", "a|2|NULL|3", "b|3|NULL|4"}},
		{"unique neighbours", "Unique", `<count_rows>Y</count_rows><count_field>c</count_field>` + fieldList("name=k,case_insensitive=Y"), mixed, []string{"b|1|2|1", "A|4|2|2", "NULL|9|1|3", "b|7|1|4"}},
		{"unique anywhere", "UniqueRowsByHashSet", `<store_values>Y</store_values>` + fieldList("name=k"), mixed, []string{"b|1|1", "A|4|2", "a|2|3", "NULL|9|4"}},
		{"a counter starts again", "Sequence", `<valuename>c</valuename><start_at>10</start_at><increment_by>5</increment_by><max_value>17</max_value>`, mixed[:3], []string{"b|1|10|1", "b|NULL|15|2", "A|4|10|3"}},
		{"a counter for each run", "FieldsChangeSequence", `<start>0</start><increment>2</increment><resultfieldName>c</resultfieldName>` + fieldList("name=k"), mixed[:3], []string{"b|1|0|1", "b|NULL|2|2", "A|4|0|3"}},
		{"sampled lines", "SampleRows", `<linesrange>1,4..5</linesrange><linenumfield>l</linenumfield>`, mixed, []string{"b|1|1|1", "a|2|4|2", "NULL|9|5|3"}},
		{"filling down", "RepeatFields", listXML("repeats", "field", "source_field=v,target_field=w,type=previous_when_null"), mixed[:3], []string{"b|1|1|1", "b|NULL|1|2", "A|4|4|3"}},
		{"flattening leaves a short last row", "Flattener", `<field_name>v</field_name>` + fieldList("name=x", "name=y"), []string{"c|3", "b|2", "a|1"}, []string{"b|3|2|1", "a|1|NULL|2"}},
		{"clones follow their row", "CloneRow", `<nrcloneinfield>Y</nrcloneinfield><nrclonefield>v</nrclonefield><addclonenum>Y</addclonenum><clonenumfield>c</clonenumfield>`, []string{"b|2", "a|0"}, []string{"b|2|0|1", "b|2|1|2", "b|2|2|3", "a|0|0|4"}},
		{"normalising", "Normaliser", `<typefield>t</typefield>` + fieldList("name=v,value=z,norm=v", "name=v,value=y,norm=v"), []string{"b|2", "a|"}, []string{"b|z|2|1", "b|y|2|2", "a|z|NULL|3", "a|y|NULL|4"}},
		{
			"denormalising keeps the last value", "Denormaliser",
			`<key_field>k</key_field>` + fieldList("field_name=v,key_value=b,target_name=x,target_type=Integer,target_aggregation_type=-", "field_name=v,key_value=b,target_name=v,target_type=Integer,target_aggregation_type=SUM"),
			mixed, []string{"7|8|1"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := pipeline(t, grid("in", "k:String,v:Integer", c.rows...), stepXML("x", c.kind, c.options), stepXML("n", "Sequence", countingN), hops("in>x", "x>n"))
			p.wantRows("n", c.want...)
		})
	}
}

func TestStepsOverTwoStreams(t *testing.T) {
	for _, c := range []struct {
		name, kind, options string
		want                []string
	}{
		{"NULL keys match, and both sides keep theirs", "MergeJoin", `<join_type>FULL OUTER</join_type>` + mergedOnK, []string{"NULL|p|NULL|p|1", "0|q|NULL|NULL|2", "2|r|2|z|3", "2|r|2|y|4", "NULL|NULL|3|x|5"}},
		{"a multiway join", "MultiwayMergeJoin", `<join_type>INNER</join_type><transform0>a</transform0><transform1>b</transform1><keys><key>k</key><key>k</key></keys>`, []string{"NULL|p|NULL|p|1", "2|r|2|z|2", "2|r|2|y|3"}},
		{
			"the last duplicate is looked up", "StreamLookup",
			`<from>b</from><lookup><key><name>k</name><field>k</field></key><value><name>v</name><rename>w</rename><default>none</default><type>String</type></value></lookup>`,
			[]string{"NULL|p|p|1", "0|q|none|2", "2|r|y|3"},
		},
		{
			"duplicates are compared in turn", "MergeRows",
			`<keys><key>k</key></keys><values><value>v</value></values><flag_field>f</flag_field><reference>a</reference><compare>b</compare>`,
			[]string{"NULL|p|identical|1", "0|q|deleted|2", "2|z|changed|3", "2|y|new|4", "3|x|new|5"},
		},
		{"the head comes first", "Append", `<head_name>b</head_name><tail_name>a</tail_name>`, []string{"NULL|p|1", "2|z|2", "2|y|3", "3|x|4", "NULL|p|5", "0|q|6", "2|r|7"}},
		{
			"a product with a condition", "JoinRows",
			`<main>a</main><compare><condition><negated>N</negated><leftvalue>v</leftvalue><function>=</function><rightvalue>v_1</rightvalue></condition></compare>`,
			[]string{"NULL|p|NULL|p|1"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := pipeline(t, grid("a", "k:Integer,v:String", "|p", "0|q", "2|r"), grid("b", "k:Integer,v:String", "|p", "2|z", "2|y", "3|x"),
				stepXML("x", c.kind, c.options), stepXML("n", "Sequence", countingN), hops("a>x", "b>x", "x>n"))
			p.wantRows("n", c.want...)
		})
	}
}

func TestGroupsIgnoreCaseAfterASortThatDoes(t *testing.T) {
	totals := groupedByK + fieldList("aggregate=s,subject=v,type=SUM")
	p := pipeline(t, grid("in", "k:String,v:Integer", "a|1", "B|2", "A|4"), stepXML("sort", "SortRows", fieldList("name=k,ascending=Y,case_sensitive=N")),
		stepXML("x", "GroupBy", totals), hops("in>sort", "sort>x"))
	p.wantRows("x", "A|5", "B|2")
	p = pipeline(t, grid("in", "k:String,v:Integer", "a|1", "A|2", "a|4"), stepXML("x", "MemoryGroupBy", totals), hops("in>x"))
	p.wantRows("x", "a|5", "A|2")
}

func TestStreamsWithOtherFieldsAreUnitedByName(t *testing.T) {
	a, b := grid("a", "k:Integer,v:String", "2|p"), grid("b", "w:String,k:Integer", "q|1")
	pipeline(t, a, b, stepXML("x", "StreamSchema", listXML("transforms", "transform", "name=a", "name=b")), hops("a>x", "b>x")).wantRows("x", "2|p|NULL", "1|NULL|q")
	p := pipeline(t, a, b, stepXML("x", "SortedSchemaMerge", listXML("sort_keys", "sort_key", "name=k,ascending=Y")), stepXML("n", "Sequence", countingN), hops("a>x", "b>x", "x>n"))
	p.wantRows("n", "1|NULL|q|1", "2|p|NULL|2")
}

func TestAClosureReachesEveryAncestor(t *testing.T) {
	p := pipeline(t, grid("in", "up:Integer,id:Integer", "0|1", "1|2", "2|3", "3|4"),
		stepXML("x", "ClosureGenerator", `<parent_id_field>up</parent_id_field><child_id_field>id</child_id_field><distance_field>d</distance_field><is_root_zero>Y</is_root_zero>`), hops("in>x"))
	p.wantRows("x", "1|1|0", "2|2|0", "3|3|0", "4|4|0", "1|2|1", "2|3|1", "3|4|1", "1|3|2", "2|4|2", "1|4|3")
}

func TestASchemaOrdersRenamesAndConvertsFields(t *testing.T) {
	dir := t.TempDir()
	folder := filepath.Join(dir, "metadata", "schema-definition")
	schema := `{"fieldDefinitions": [{"name": "day", "hopType": "Date", "formatMask": "dd/MM/yyyy"}, {"name": "memo", "hopType": "String"}, {"name": "k", "hopType": "Integer"}]}`
	if err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, "sale.json"), []byte(schema), 0o600)); err != nil {
		t.Fatal(err)
	}
	mappings := listXML("mappings", "mapping", "fieldSchemaDefinition=day,fieldStream=v", "fieldSchemaDefinition=k,fieldStream=k")
	p := pipelineIn(t, dir, grid("in", "k:String,v:String", "7|03/04/2024"), stepXML("x", "SchemaMapping", `<schemaName>sale</schemaName>`+mappings), hops("in>x"))
	p.wantColumns("x", "day,memo,k")
	p.wantRows("x", "2024-04-03 00:00:00|NULL|7")
}

func TestDuplicatesTakeTheErrorHop(t *testing.T) {
	errorHop := listXML("transform_error_handling", "error", "source_transform=x,target_transform=others,is_enabled=Y,descriptions_valuename=why,fields_valuename=on")
	p := pipeline(t, grid("in", "k:String,v:Integer", "a|2", "a|1", "b|3"), stepXML("kept", "Dummy", ""), stepXML("others", "Dummy", ""), errorHop, hops("in>x>kept", "x>others"),
		stepXML("x", "Unique", `<reject_duplicate_row>Y</reject_duplicate_row><error_description>twice</error_description>`+fieldList("name=k")))
	p.wantRows("kept", "a|2", "b|3")
	p.wantRows("others", "a|1|twice|k")
}

func TestSetStepsRefuseWhatWouldChangeRows(t *testing.T) {
	for _, c := range []struct{ kind, options, reason string }{
		{"SortRows", fieldList("name=k,ascending=Y,collator_enabled=Y"), "collator_enabled"},
		{"Sequence", `<valuename>n</valuename><use_database>Y</use_database><seqname>ids</seqname>`, "database sequence ids"},
		{"GroupBy", fieldList("aggregate=a,subject=v,type=MOVING_AVG"), "MOVING_AVG"},
		{"SchemaMapping", `<schemaName>lost</schemaName>`, "lost"},
	} {
		pipeline(t, grid("in", "k:String,v:Integer", "a|1"), stepXML("x", c.kind, c.options), hops("in>x")).wantStatus("x", "opaque", c.reason)
	}
}

package kettle

import (
	"slices"
	"strings"
	"testing"
)

func TestRowsAreDealtInTurnOrCopied(t *testing.T) {
	parts := []string{stepXML("a", "Dummy", ""), stepXML("b", "Dummy", ""), grid("in", "n:Integer", "9", "7", "8", "1", "5")}
	p := pipeline(t, append(parts, stepXML("fan", "Dummy", "<distribute>Y</distribute>"), hops("in>fan>a", "fan>b"))...)
	p.wantRows("a", "9", "8", "5")
	p.wantRows("b", "7", "1")
	p.wantStatus("fan", "exact")
	pipeline(t, append(parts, hops("in>a", "in>b"))...).wantRows("b", "9", "7", "8", "1", "5")
}

func TestInputsAreMixedByPositionAndDisabledHopsCarryNothing(t *testing.T) {
	p := pipeline(t, grid("a", "x:String", "1"), grid("b", "y:String", "2"), grid("c", "x:String", "3"),
		stepXML("all", "Dummy", ""), stepXML("cut", "Dummy", ""), hops("a>all", "b>all", "!c>all", "!c>cut"))
	p.wantRows("all", "1", "2")
	p.wantRows("cut")
}

func TestASpaceTellsTwoStepsApart(t *testing.T) {
	pipeline(t, grid("a", "x:String", "1"), stepXML("a ", "Dummy", ""), hops("a>a ")).wantRows("a ", "1")
}

func TestAnErrorHopIsNotDealtRows(t *testing.T) {
	p := pipeline(t, grid("in", "x:String", "1", "2"), stepXML("x", "Dummy", "<distribute>Y</distribute>"), stepXML("good", "Dummy", ""), stepXML("bad", "Dummy", ""),
		hops("in>x>good", "x>bad"), `<transform_error_handling><error><source_transform>x</source_transform><target_transform>bad</target_transform>
		<is_enabled>Y</is_enabled><nr_valuename>errors</nr_valuename></error></transform_error_handling>`)
	p.wantRows("good", "1", "2")
	p.wantRows("bad")
	p.wantColumns("bad", "x,errors")
}

func TestWhatIsNotMappedIsOpaqueByName(t *testing.T) {
	p := pipeline(t, grid("in", "n:Integer", "1"), stepXML("odd", "Dummy", "<twist>Y</twist><off>N</off>"), stepXML("alien", "Teleport", ""),
		stepXML("after", "Dummy", ""), stepXML("x", "Dummy", ""), stepXML("y", "Dummy", ""), hops("in>odd>alien>after", "x>y>x"))
	p.wantStatus("odd", "opaque", "option twist is")
	p.wantStatus("alien", "opaque", "Teleport")
	p.wantStatus("after", "exact")
	p.wantStatus("y", "opaque", "loop")
}

func TestAGridReadsItsCellsWithMasks(t *testing.T) {
	p := pipeline(t, grid("in", "n:Integer,x:Number,day:Date:dd/MM/yy'T'HH,ok:Boolean,s:String", " -7|1,200.5|03/04/24T09|yes|null", "||||"))
	p.wantRows("in", "-7|1200.5|2024-04-03 09:00:00|true|null", "NULL|NULL|NULL|NULL|NULL")
	pipeline(t, grid("in", "n:Integer", "seven")).wantStatus("in", "opaque", "seven")
}

func TestAGeneratorGivesItsLimit(t *testing.T) {
	for limit, want := range map[string]int{"0": 0, "3": 3, "250": 250, "100003": 100003} {
		p := pipeline(t, stepXML("in", "RowGenerator", "<fields><field><name>a</name><type>Integer</type><nullif>4</nullif></field></fields><limit>"+limit+"</limit>"))
		if lines := linesOf(p.table("in")); len(lines) != want || want > 0 && lines[want-1] != "4" {
			t.Errorf("a limit of %s gives %d rows", limit, len(lines))
		}
	}
}

func TestAbortAndTheLastRow(t *testing.T) {
	in := grid("in", "n:Integer", "3", "9", "5")
	pipeline(t, in, stepXML("last", "BlockingStep", ""), hops("in>last")).wantRows("last", "5")
	for threshold, aborts := range map[string]bool{"0": true, "2": true, "3": false} {
		p := pipeline(t, in, stepXML("stop", "Abort", "<row_threshold>"+threshold+"</row_threshold>"), hops("in>stop"))
		if abort := p.run("in").Abort; (abort != nil) != aborts {
			t.Errorf("with a threshold of %s the abort is %v", threshold, abort)
		}
	}
}

const csvOptions = `<separator>;</separator><enclosure>"</enclosure><header>Y</header>`

func TestDelimitedFilesGoByPosition(t *testing.T) {
	p := pipeline(t, stepXML("in", "CsvInput", "<filename>%%PROJECT_HOME%%\\a.csv</filename><rownum_field>nr</rownum_field>"+csvOptions+fieldsXML("id:Integer,name:String,day:Date:yyyy/MM/dd")))
	p.file("a.csv", "x;y;z;more\n 1;\"\";2024/02/03;surplus\n2; b\n\n;;\n")
	p.wantRows("in", "1|NULL|2024-02-03 00:00:00|1", "2| b|NULL|2", "NULL|NULL|NULL|3")
	p.wantStatus("in", "exact")

	p = pipeline(t, stepXML("in", "TextFileInput", `<file><name>${PROJECT_HOME}</name><filemask>.*\.txt</filemask></file><limit>3</limit>`+csvOptions+`<fields>
		<field><name>town</name><type>String</type><repeat>Y</repeat><trim_type>both</trim_type></field>
		<field><name>rent</name><type>Number</type><format>#,##0.0</format><decimal>,</decimal><group>.</group><nullif>na</nullif></field></fields>`))
	p.file("a.txt", "t;r\n Ulm ;1.200,5\n;NA\n").file("b.txt", "t;r\nBonn;2\nKiel;3\n")
	p.wantRows("in", "Ulm|1200.5", "Ulm|NULL", "Bonn|2")
}

func TestFixedWidthXMLAndJSON(t *testing.T) {
	file := func(name string) string { return "<file><name>${PROJECT_HOME}/" + name + "</name></file>" }
	p := pipeline(t,
		stepXML("fixed", "TextFileInput2", file("a.txt")+`<file_type>Fixed</file_type><fields><field><name>n</name><type>Integer</type><position>2</position><length>3</length></field></fields>`),
		stepXML("xml", "getXMLData", file("a.xml")+`<loopxpath>/r/e</loopxpath><fields><field><name>n</name><type>Integer</type><xpath>id</xpath><element_type>attribut</element_type></field></fields>`),
		stepXML("json", "JsonInput", file("a.json")+`<fields><field><name>n</name><type>String</type><path>$.list[*].a.b</path></field></fields>`))
	p.file("a.txt", "xx 12\n").file("a.xml", `<r><e id="4"/><e id="5"/></r>`).file("a.json", `{"list": [{"a": {"b": "x"}}, {"a": {"b": ""}}]}`)
	p.wantRows("fixed", "12")
	p.wantRows("xml", "4", "5")
	p.wantRows("json", "x", "NULL")
}

// The expected texts follow the documentation of Java's DecimalFormat and SimpleDateFormat.
func TestAnOutputWritesWithJavaMasks(t *testing.T) {
	for _, c := range [][4]string{
		{"Number", "1234567.891", "#,##0.00", "1,234,567.89"},
		{"Number", "-0.5", "#.##", "-0.5"},
		{"Number", "0.5", "#.00", ".50"},
		{"Number", "2.5", "#", "2"},
		{"Number", "3.5", "#", "4"},
		{"Number", "100", "#.##", "100"},
		{"Number", "100", "", "100.0"},
		{"Number", "0.256", "0.0%", "25.6%"},
		{"Integer", "-42", "00000;(00000)", "(00042)"},
		{"Integer", "123456", "'#'000", "#123456"},
		{"BigNumber", "1.125", "0.00", "1.12"},
		{"Boolean", "true", "", "Y"},
		{"Date", "2024/04/03 15:04:05.060", "", "2024/04/03 15:04:05.060"},
		{"Date", "2024/04/03 15:04:05.060", "EEE d MMM yy 'at' h a", "Wed 3 Apr 24 at 3 PM"},
	} {
		p := pipeline(t, grid("in", "v:"+c[0], c[1]), hops("in>out"),
			stepXML("out", "TextFileOutput", csvOptions+"<file><name>o</name><extention>txt</extention></file><fields><field><name>v</name><format>"+c[2]+"</format></field></fields>"))
		if got := linesOf(p.run("in").Targets["out_file"]); !slices.Equal(got, c[3:]) {
			t.Errorf("%s is written %q", strings.Join(c[:3], " "), got)
		}
	}
}

func TestTheOtherOutputsWriteTheirFields(t *testing.T) {
	for kind, options := range map[string]string{
		"ExcelOutput": "<header>Y</header>", "JsonOutput": "<operation_type>writetofile</operation_type><jsonBloc>data</jsonBloc>",
		"XMLOutput": "<xml_main_element>Rows</xml_main_element><xml_repeat_element>Row</xml_repeat_element>",
	} {
		p := pipeline(t, grid("in", "a:String,b:Integer", "x|2"), hops("in>out"), stepXML("out", kind, options+"<file><name>o</name></file><fields><field><name>b</name></field></fields>"))
		if got := linesOf(p.run("in").Targets["out_file"]); !slices.Equal(got, []string{"2"}) {
			t.Errorf("%s writes %q", kind, got)
		}
	}
}

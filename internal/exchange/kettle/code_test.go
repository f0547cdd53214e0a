package kettle

import (
	"html"
	"os"
	"path/filepath"
	"testing"
	"time"

	"millrace/internal/expr"
)

func codeXML(name, kind, tag, code, more string) string {
	return "<formula><field_name>" + name + "</field_name><value_type>" + kind + "</value_type><" + tag + ">" + html.EscapeString(code) + "</" + tag + ">" + more + "</formula>"
}

func TestFormulasSeeThoseBeforeThem(t *testing.T) {
	p := pipeline(t, grid("in", "n:Integer,word:String", "3|a", "|"), hops("in>x"),
		stepXML("x", "Formula", "<formulas>"+codeXML("twice", "5", "formula", "[n] * 2", "<replace_field>n</replace_field>")+
			codeXML("both", "2", "formula", `[word] & [twice] & "!"`, "")+"</formulas>"))
	p.wantStatus("x", "exact")
	p.wantColumns("x", "n,word,both")
	p.wantRows("x", "6|a|a6!", "0|NULL|0!")

	pipeline(t, grid("in", "n:Integer", "3"), hops("in>y"), stepXML("y", "Formula", "<formulas>"+codeXML("r", "1", "formula", "RAND()", "")+"</formulas>")).
		wantStatus("y", "opaque", "RAND")
}

func TestVariablesBecomeFields(t *testing.T) {
	p := pipeline(t, "<info><parameters><parameter><name>N</name><default_value>4</default_value></parameter></parameters></info>",
		stepXML("x", "GetVariable", "<fields><field><name>n</name><variable>${N}2</variable><type>Integer</type></field><field><name>e</name><variable>${E}</variable></field></fields>"))
	p.wantColumns("x", "n,e")
	p.wantRows("x", "42|NULL")
}

func TestSystemTimes(t *testing.T) {
	scope := expr.Scope{Env: expr.Env{Now: time.Date(2024, 3, 15, 10, 30, 0, 0, time.UTC)}}
	for kind, want := range map[string]string{
		"system date (fixed)": "2024-03-15 10:30:00", "yesterday start": "2024-03-14 00:00:00", "today end": "2024-03-15 23:59:59.999",
		"last month end": "2024-02-29 23:59:59.999", "next quarter start": "2024-04-01 00:00:00", "previous year start": "2023-01-01 00:00:00",
	} {
		text, _ := clockValue(kind)
		if e, err := expr.Parse(text, scope); err != nil {
			t.Errorf("%s: %v", kind, err)
		} else if got := e.Eval(nil).String(); got != want {
			t.Errorf("%s is %s, want %s", kind, got, want)
		}
	}
}

func TestOnlyPlainCodeIsTranslated(t *testing.T) {
	script := func(name, code string) string {
		return stepXML(name, "ScriptValueMod", "<jsScripts><jsScript><jsScript_type>0</jsScript_type><jsScript_script>"+code+"</jsScript_script></jsScript></jsScripts>"+fieldsXML("copy:String"))
	}
	p := pipeline(t, grid("in", "word:String", "a", "b", ""), hops("in>test>java>plain"),
		stepXML("test", "JavaFilter", `<condition>"a".equals(word) || word == null</condition>`),
		stepXML("java", "Janino", codeXML("n", "Integer", "formula_string", "7", "")), script("plain", "// note\nvar copy = word;"))
	p.wantRows("plain", "a|7|a", "NULL|7|NULL")

	p = pipeline(t, grid("in", "word:String", "a"), hops("in>sum", "in>skips"), script("sum", "var copy = word + 1;"), script("skips", "var copy = word;\ntrans_Status = SKIP_TRANSFORMATION;"))
	p.wantStatus("sum", "opaque", "JavaScript")
	p.wantStatus("skips", "opaque", "JavaScript")
}

func TestAMappingIsInlined(t *testing.T) {
	call := func(name, file, paths string) string {
		return stepXML(name, "SimpleMapping", "<filename>${Internal.Entry.Current.Folder}/"+file+"</filename><mappings>"+paths+"</mappings>")
	}
	renamed := func(side, from, to, more string) string {
		return "<" + side + "><mapping><connector><parent>" + from + "</parent><child>" + to + "</child></connector>" + more + "</mapping></" + side + ">"
	}
	dir := t.TempDir()
	for name, steps := range map[string]string{
		"double.hpl": stepXML("enter", "MappingInput", fieldsXML("x:Integer")) + stepXML("leave", "MappingOutput", "") + hops("enter>work>leave") +
			stepXML("work", "Formula", "<formulas>"+codeXML("y", "5", "formula", "[x] * 2", "")+"</formulas>"),
		"self.hpl": call("again", "self.hpl", ""),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("<pipeline>"+steps+"</pipeline>"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	p := pipelineIn(t, dir, grid("in", "n:Integer", "1", "5"), hops("in>m"),
		call("m", "double.hpl", renamed("input", "n", "x", "<rename_on_output>Y</rename_on_output>")+renamed("output", "y", "twice", "")))
	p.wantStatus("m", "exact")
	p.wantColumns("m", "n,twice")
	p.wantRows("m", "1|2", "5|10")

	p = pipelineIn(t, dir, call("loop", "self.hpl", ""), call("lost", "lost.hpl", ""))
	p.wantStatus("again", "opaque", "running already")
	p.wantStatus("lost", "opaque", "lost.hpl")
}

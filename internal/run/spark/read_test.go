package spark_test

import (
	"fmt"
	"strings"
	"testing"
)

const (
	readWithErrors = `
		read: {kind: input, store: in, line: place}
		keep: {kind: output, from: read, store: good, mode: replace}
		log:  {kind: output, from: read.error, store: bad, mode: replace}`
	copyAll = `
		read: {kind: input, store: in}
		keep: {kind: output, from: read, store: good, mode: replace}`
	good = "\ngood: {file: good.parquet}"
	// The wording of an error may differ.
	goodAndBad = good + "\nbad: {file: bad.csv, columns: {line: int, raw: text}}"
)

func TestSpellingsOnSpark(t *testing.T) {
	text := "Title\n\nN;D;F;B;Day;At;Own;T\n1;1,50;0,25;true;25/03/2024;2024-04-03 10:00:00;03.04.24;x\n"
	for at, values := range [][]string{
		{"+5", "007", "5-", "(5)", " 7 ", "1.234", "1 234", "2,5", "2,0", "1e3", "9223372036854775808", "-9223372036854775808", "x", "NA", `""`, `"NA"`, "-"},
		{"1,005", "1,500", "1.234,5", "-,5", "1234567,00", "12e-2", "1e-3", "100e-4", "0e-9", "NaN", "1,5d"},
		{"1e400", "-0", "1,5e-7", "Infinity", "1f", "1'234,5"},
		{"Y", " f ", "0", "maybe"},
		{"2024-04-03", "03/04/2024", "2024/4/3", "20240403", "3 Apr 2024", "03-Sept-2024", "April 3, 2024", "2023-02-29", "2024", "0000-01-01", "2024-04-03 00:00", "2024-04-03 10:00", "3 Apx 2024"},
		{"2024-04-03", "2024-04-03T10:00:00.5Z", "2024-04-03 1:05 PM", "2024-04-03 12:05am", "2024-04-03 10:00:00-02:30", "2024-04-03 24:00:00", "2024-04-03 10:00:60", "2024-04-03 10:00:00.1234567"},
		{"31.12.99", "2024-04-03"},
		{`""`, "NA", `"NA"`, `"a;""b"""`, ` x `, `a"b`, `${x}\`, "ünï😀"},
	} {
		for _, value := range values {
			text += "1" + strings.Repeat(";", at)[:at] + value + strings.Repeat(";", 7-at) + "\n"
		}
	}
	text = strings.ReplaceAll(text, "\n1", "\n") + "1;2\n;;;;;;;\n\n1;;;;;;;;surplus\n"
	for i := range 400 {
		text += fmt.Sprintf("%d;;;;;;;filler\r\n", i)
	}
	w := newTwins(t, "a [b] {c,d} `e`; ${f} 'g' %41 é", map[string]string{"_in.csv": "\ufeff" + text + "last;;;;;;;"})
	w.agree(`in: {file: _in.csv, nulls: [NA], decimal: ",", columns: {t: text, n: int, d: "decimal(8,2)", f: float, b: bool, day: date, at: timestamp, own: {type: date, format: "%d.%m.%y"}}}`+goodAndBad, readWithErrors)
}

func TestRecordsOverLinesOnSpark(t *testing.T) {
	w := newTwins(t, "plain", map[string]string{
		"in1.csv": "id,note\n1,\"two\r\nlines\"\nid,note\n2,\"stray\"x\n3,\"\"\n\n4,\"never closed\n5,\n",
		"in2.csv": "id,note\n6,caf\xc3\xa9\n",
		"in3.csv": "note|other|ID\ncaf\xe9|x|7\nbad|x|y",
	})
	w.agree(`in: {file: "in*.csv", columns: {id: int, note: text}}`+goodAndBad, readWithErrors)
}

func TestAbortsOnSpark(t *testing.T) {
	w := newTwins(t, "plain", map[string]string{"a.csv": "id\n1\n2\n", "b.csv": "id\n3\n2.5\n", "c.csv": "key\n1\n", "good.parquet": "old"})
	w.spark.says(w.agree(`in: {file: c.csv, columns: {id: int}}`+good, copyAll).Err, "no column id")
	w.spark.says(w.agree(`in: {file: b.csv, columns: {id: int}}`+good, copyAll).Err, "b.csv, line 3")
	w.spark.says(w.agree(`in: {file: a.csv, columns: {id: int}}`+good, `
		read: {kind: input, store: in}
		part: {kind: derive, from: read, set: {x: "div(4, id - 2)"}}
		keep: {kind: output, from: part, store: good, mode: replace}`).Err, "task part", "id = 2")
	w.sameBytes("good.parquet")
}

func TestJSONOnSpark(t *testing.T) {
	w := newTwins(t, "plain", map[string]string{
		"in.jsonl": `{"id": 1, "Sum": 12345678901234567890.12, "to": {"city": "K\u00f6ln \"x\""}, "tags": ["a", {"b": 1.50}]}

{"id": "2", "sum": null, "to": null, "tags": []}
{"id": 2.5}
{"id": 3} x
{'id': 4}
7
{"id": 5, "id": 6}
{"id": 8, "to": {"city": ""}}`,
		"in.json": `{"count": 2, "data": {"items": [{"id": 1, "sum": 1.10},
			{"id": 2}]}}`,
	})
	w.agree(`in: {file: in.jsonl, columns: {id: int, sum: "decimal(30,2)", city: {type: text, path: to.city}, second: {type: text, path: "tags[1]"}}}`+goodAndBad, readWithErrors)
	w.agree(`in: {file: in.json, columns: {id: int, sum: "decimal(4,2)"}}`+good, copyAll)
}

func TestWatermarkOnSpark(t *testing.T) {
	w := newTwins(t, "plain", nil)
	for _, rows := range []string{"1,a\n2,b\n3,c\n,d\n", "1,a\n2,b\n3,c\n,d\n3,e\n4,f\n5,g\n,h\n"} {
		w.duck.put("in.csv", "id,name\n"+rows)
		w.spark.put("in.csv", "id,name\n"+rows)
		w.agree("in: {file: in.csv, columns: {id: int, name: text}}\nout: {file: out.csv}", `
			read: {kind: input, store: in, watermark: id}
			keep: {kind: output, from: read, store: out}`)
		w.sameBytes(".out.csv.marks")
	}
}

// Each file is first read as if it were plain, which all but the first two are not.
func TestPlainFilesOnSpark(t *testing.T) {
	const head = "n,d,b,day,t\n1,1.50,Y,2024-04-03,x\n,,,,\n2,,,,NA\r\n"
	for _, last := range []string{"", `"3","",no,"2024-04-04",""`, "3,1e2, y ,3 Apr 2024,z", "3,1.505,,,", "3,,,,,surplus", "3,,,,\"two\nlines\""} {
		w := newTwins(t, "plain", map[string]string{"in.csv": head + last})
		w.agree(`in: {file: in.csv, nulls: [NA], columns: {n: int, d: "decimal(8,2)", b: bool, day: date, t: text}}`+good, copyAll)
	}
}

// The write goes ahead on the guess that every row finds one match and is kept.
func TestLookupsCheckedInTheWriteOnSpark(t *testing.T) {
	for _, c := range []struct{ names, kept string }{{"1,a\n2,b\n", "c"}, {"1,a\n2,b\n", "b"}, {"1,a\n", "c"}, {"1,a\n2,b\n2,b\n", "c"}} {
		w := newTwins(t, "plain", map[string]string{"in.csv": "id\n1\n2\n3\n1\n", "names.csv": "id,name\n" + c.names})
		w.agree("in: {file: in.csv, columns: {id: int}}\nnames: {file: names.csv, columns: {id: int, name: text}}"+good, `
			read: {kind: input, store: in}
			few:  {kind: filter, from: read, where: "id < 3"}
			find: {kind: lookup, from: few, store: names, match: {id: id}, take: {name: name}}
			some: {kind: filter, from: find, where: "name <> '`+c.kept+`'"}
			keep: {kind: output, from: some, store: good}`)
	}
}

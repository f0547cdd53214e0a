package files

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"millrace/internal/plan"
)

var everyFormat = []string{"t.csv", "t.tsv", "t.csv.gz", "t.json", "t.jsonl", "t.jsonl.gz", "t.xml", "t.xlsx"}

func target(t *testing.T, name, columns string) *plan.Store {
	store := declare(For(filepath.Join(t.TempDir(), name)), columns)
	store.Target = true
	return store
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	rows := []string{
		"9007199254740993|12345678901234567.895|0.30000000000000004|true|0001-01-01|2024-04-03 10:00:00.000001|007",
		"-1|1.005|-1.234|false|2024-02-29|2024-04-03 10:00:00.5|=1+1",
		"∅|∅|∅|∅|∅|∅|∅",
		"∅|∅|∅|∅|∅|∅|",
		"0|0.000|0|∅|1900-02-28|9999-12-31 23:59:59| a, \"b\";\t<c> & \\ \r\n_x0041_ 😀 ",
	}
	for _, name := range everyFormat {
		t.Run(name, func(t *testing.T) {
			store := target(t, name, "id:int amount:decimal(20,3) ratio:float ok:bool day:date at:timestamp note:text")
			store.Schema[6].Name = `say "it", 2 × over`
			wantRecords(t, store)
			check(t, write(store, false, nil))
			wantRecords(t, store)
			check(t, write(store, true, nil, rows...))
			wantRecords(t, store, rows...)
			check(t, write(store, false, nil, rows...))
			check(t, write(store, true, nil, rows...))
			wantRecords(t, store, slices.Concat(rows, rows)...)

			single := target(t, name, "a:text")
			check(t, write(single, false, nil, "∅", "x;y", "", "∅"))
			wantRecords(t, single, "∅", "x;y", "", "∅")
		})
	}
}

func TestRewritingKeepsOtherColumns(t *testing.T) {
	for _, name := range everyFormat {
		for _, count := range []int{4, 100} {
			t.Run(fmt.Sprint(name, count), func(t *testing.T) {
				wide := target(t, name, "extra:text id:int name:text")
				var rows []string
				want := []string{"e1|1|∅"}
				for i := range count {
					if rows = append(rows, fmt.Sprintf("e%d|%d|n", i, i)); i%2 == 1 && i > 1 {
						want = append(want, fmt.Sprintf("e%d|%d|changed", i, i))
					}
				}
				check(t, write(wide, false, nil, rows...))
				narrow := declare(wide.File, "NAME:text id:int")
				check(t, write(narrow, true, func(row plan.Row) (plan.Row, bool) {
					if row[1].Int() == 1 {
						return rowOf(narrow, "∅|1"), true
					}
					return rowOf(narrow, "changed|"+row[1].String()), row[1].Int()%2 == 1
				}, "new|-1"))
				wantRecords(t, wide, append(want, "∅|-1|new")...)
				wantError(t, write(declare(wide.File, "id:int floor:int"), true, nil), "no column floor")

				narrow.Target = true
				check(t, write(narrow, true, func(plan.Row) (plan.Row, bool) { return nil, false }))
				wantRecords(t, wide)
			})
		}
	}
}

func TestWordsForNull(t *testing.T) {
	store := target(t, "t.csv", "a:text b:int")
	store.File.Nulls = []string{"NA"}
	check(t, write(store, false, nil, "NA|1", "∅|∅"))
	wantRecords(t, store, "NA|1", "∅|∅")
	check(t, os.WriteFile(store.File.Path, []byte("a,b\nNA,\"NA\"\n"), 0o600))
	wantRecords(t, store, "∅|∅")
	store.File.Format = plan.JSON
	wantError(t, write(store, false, nil, "NA|1"), "column a", "nulls")
}

func TestManyFiles(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "in [1]")
	check(t, os.Mkdir(folder, 0o700))
	for name, content := range map[string]string{
		"1.csv": "a,b\n1,x\n", "2.csv": "a,b\n", "3.CSV": "B;A;c\ny;2,5;z\n", ".hidden.csv": "?", "4.txt": "b\n",
	} {
		check(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	file := For(filepath.Join(folder, "*.csv"))
	wantRecords(t, guessed(t, file, "a:decimal(20,1) b:text"), "1.0|x", "2.5|y")
	file.Path, file.Shown = filepath.Join(folder, "*"), "in/*"
	_, err := Open(declare(file, "a:float"), []int{0})
	wantError(t, err, "in/4.txt", "no column a")
	file.Path, file.Shown = filepath.Join(folder, "?*.csv"), "in/?*.csv"
	wantRefusal(t, declare(file, "a:int"), "no file matches in/?*.csv")

	absent := For(filepath.Join(folder, "absent.csv"))
	wantRefusal(t, declare(absent, "a:int"), "absent.csv", "no such file")
	if schema, err := Describe(absent); schema != nil || err != nil {
		t.Errorf("got %v, %v for an absent file", schema, err)
	}
}

func TestFixedWidth(t *testing.T) {
	store := declare(saved(t, "in.txt", "Köln   12x\r\n\r\nUlm    \r\nBonn    3yz\r\n        4w"), "town:text:6 n:int:3 mark:text:1")
	store.File.Format = plan.FixedWidth
	wantRecords(t, store, "Köln|12|x", "!3: mark:", "!4: the line goes on", "∅|4|w")
	check(t, write(store, false, nil, "Köln|12|∅"))
	check(t, write(store, true, func(plan.Row) (plan.Row, bool) { return rowOf(store, "Köln|13|∅"), true }, "Ulm|-5|x"))
	wantContent(t, store.File, "Köln   13 \nUlm    -5x\n")
	wantError(t, write(store, true, nil, "Hamburg|1|x"), "Hamburg", "town")
}

func TestJSON(t *testing.T) {
	const text = `{"meta": {"pages": [1]}, "data": {"items": [
  {"id": 9007199254740993, "price": 0.10, "zip": "50667", "at": {"town": "K\u00f6ln"}, "tags": ["a", "b"]},
  {"ID": 2, "price": 1e1, "at": null, "day": "2024-04-03"}
]}}`
	file := saved(t, "in.json", text)
	wantRecords(t, guessed(t, file, "id:int price:decimal(18,2) zip:text at.town:text tags:text day:date"),
		`9007199254740993|0.10|50667|Köln|["a","b"]|∅`, "2|10.00|∅|∅|∅|2024-04-03")
	file.Record = "$.data.items[*]"
	wantRecords(t, declare(file, "tag:text:tags[1] price:int"), "!2: price:", "∅|10")
	wantRefusal(t, declare(file, "zap:text"), "no column zap", "zip")
	check(t, write(declare(file, "town:text:at.town id:int"), true, nil, "Ulm|3"))
	wantContent(t, file, strings.Replace(text, "\n]", ",\n  {\"id\": 3, \"at\": {\"town\": \"Ulm\"}}\n]", 1))
	file.Record = "data.rows"
	wantRefusal(t, declare(file, "id:int"), "nothing at data.rows")

	wantRecords(t, declare(saved(t, "in.jsonl", "{\"a\": 1}\n\n{\"a\": \n7\n{\"a\": 1, \"a\": 2}\n{}"), "a:int"), "1", "!3: this is not JSON", "!4", "!5", "∅")
	wantRecords(t, guessed(t, saved(t, "in.json", "[1, 2]"), "value:int"), "1", "2")
	for _, broken := range []string{"[\n{\"a\": 1},]", "[\n{\"a\": 1}", "[\n{\"a\": NaN}]", "[{\"a\": 1}\n{\"a\": 1}]", "[{\"a\": 1}]\nx"} {
		wantRefusal(t, declare(saved(t, "in.json", broken), "a:int"), "in.json", "line 2")
	}
	long := "[" + strings.Repeat("{\"a\": \"x]\\\"\"},\n", 100_000) + "{\"a\": 1, \"a\": 2}]"
	got := slices.Compact(must(records(declare(saved(t, "in.json", long), "a:text"))))
	if len(got) != 2 || got[0] != `x]"` || !strings.HasPrefix(got[1], "!100001") {
		t.Errorf("got %q", got)
	}
}

func TestXML(t *testing.T) {
	const text = "<?xml version='1.0' encoding='ISO-8859-15'?>\n<g:Areas xmlns:g='urn:g' year='2024'>\n" +
		"<g:Land><g:State key='1'><g:Name>K\xf6ln \xa4</g:Name></g:State>\n<g:State key='x'/><g:Name>A</g:Name></g:Land>\n" +
		"<g:Land><g:Name>B</g:Name><g:State key='3'><g:Name><![CDATA[<b>]]>&amp;</g:Name></g:State></g:Land>\n</g:Areas>"
	file := saved(t, "in.xml", text)
	for _, file.Record = range []string{"//State", "/g:Areas/g:Land/g:State", "State[@key]", ""} {
		wantRecords(t, declare(file, "key:int name:text land:text:../Name"), "1|Köln €|A", "!4: key:", "3|<b>&|B")
		wantRecords(t, declare(file, "k:text:@key year:int:/*/@year n:int:count(../State)"), "1|2024|2", "x|2024|2", "3|2024|1")
		wantRecords(t, declare(file, "k:text:@key year:int:../../@year"), "1|2024", "x|2024", "3|2024")
	}
	file.Record = "//Land"
	wantRecords(t, declare(file, "k:text:State/@key"), "!3: k: the record has 2", "3")
	wantRefusal(t, declare(file, "k:text:Code"), "Code", "column k")
	wantRefusal(t, declare(file, "k:text:a[["), "not an XPath")
	file.Record = "//Town"
	wantRefusal(t, declare(file, "k:text"), "//Town")
	file.Record = "//State"
	check(t, write(declare(file, "name:text key:text"), true, nil, "€|4"))
	wantContent(t, file, strings.Replace(text, "</g:State></g:Land>\n</", "</g:State><g:State key=\"4\"><g:Name>\xa4</g:Name></g:State></g:Land>\n</", 1))

	orders := saved(t, "in.xml", `<all><about>x</about><order id="1"><to><zip>05021</zip></to><sum unit="EUR">1.50</sum></order><order id="2"/></all>`)
	wantRecords(t, guessed(t, orders, "id:int to.zip:text sum:decimal(18,2) sum.unit:text"), "1|05021|1.50|EUR", "2|∅|∅|∅")
	for broken, want := range map[string]string{
		`<!DOCTYPE a [<!ENTITY e "x">]><a><b>&e;</b></a>`: "entities are not expanded", "<a>\n<b></a>": "line 2", "<a><b>1</b>": "cut short", "": "empty",
	} {
		wantRefusal(t, declare(saved(t, "in.xml", broken), "b:text"), want)
	}
}

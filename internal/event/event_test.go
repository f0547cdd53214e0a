package event_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"

	"millrace/internal/event"
	"millrace/internal/expr"
	"millrace/internal/plan"
)

const (
	orderXML  = `<Event id="e1" type="ORDER_CHANGED"><Order Customer="Zoë"><Points>7</Points></Order></Event>`
	orderJSON = `{"id": "e1", "type": "ORDER_CHANGED", "Order": {"Customer": "Zo\u00eb", "Points": 7}}`
)

var orders = &plan.Store{
	Schema:  plan.Schema{{Name: "customer", Type: expr.TextType}, {Name: "points", Type: expr.IntType}},
	Formats: []plan.ColumnFormat{{Path: "@Customer"}, {Path: "Points"}},
	Events:  &plan.File{Record: "//Order"},
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(text string) *event.Event { return must(event.Parse([]byte(text))) }

func recordsOf(store *plan.Store, text string) string {
	var all []string
	for _, record := range must(event.NewReader(store)).Records(parse(text), store.Schema.Visible()) {
		if record.Error != "" {
			all = append(all, fmt.Sprintf("line %d %s: %s", record.Line, record.Raw, record.Error))
		} else {
			all = append(all, fmt.Sprint(record.Values))
		}
	}
	return strings.Join(all, "; ")
}

func TestOneEventInEverySpelling(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(orderXML)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, text := range []string{
		orderXML, orderJSON, "\ufeff" + orderXML, "\ufeff\r\n" + orderJSON, string(wide),
		`<?xml version="1.0" encoding="ISO-8859-1"?>` + strings.Replace(orderXML, "ë", "\xeb", 1),
		`<s:Event xmlns:s="urn:shop" xsi:type="other" id="e1" type="ORDER_CHANGED"><!-- a --><s:Order Customer="Zo&#235;"><s:Points> <![CDATA[7]]> </s:Points></s:Order></s:Event>`,
		`{"@id":"e1","@type":"ORDER_CHANGED","Order":[{"@Customer":"Zoë","Points":{"#text":7e0}}]}`,
	} {
		e := parse(text)
		key, rows := must(event.CompilePath("/*/Order/@Customer")).Key(e), recordsOf(orders, text)
		if e.ID != "e1" || e.Type != "ORDER_CHANGED" || key != "Zoë" || rows != "[Zoë 7]" {
			t.Errorf("%q: id %q, type %q, key %q, rows %s", text, e.ID, e.Type, key, rows)
		}
	}
	if e := parse("<Ping/>"); e.Type != "Ping" || e.ID != "" {
		t.Errorf("a bare root is %+v", e)
	}
}

func TestWhatIsNoEvent(t *testing.T) {
	for text, want := range map[string]string{
		" \n": "empty", "a,b": "neither XML", "[{}]": "JSON list", `<Event><Order Cust`: "line 1", "<a>\n<b></a>": "line 2", "<a/><b/>": "second root",
		`{"a": 1`: "cut short", "{\n\"a\": x}": "line 2", "{} {}": "not JSON", "<a>\xeb</a>": "not UTF-8", "<!-- only -->": "empty",
		`<!DOCTYPE a [<!ENTITY x "y">]><a>&x;</a>`: "not expanded", `<?xml version="1.0" encoding="klingon"?><a/>`: "no encoding klingon",
	} {
		if _, err := event.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	nest := func(open, middle, end string, n int) string {
		return strings.Repeat(open, n) + middle + strings.Repeat(end, n)
	}
	for i, c := range []struct {
		text string
		want error
	}{
		{nest("<a>", "", "</a>", event.MaxDepth), nil},
		{nest("<a>", "", "</a>", event.MaxDepth+1), event.ErrTooDeep},
		{nest(`{"a":`, "{}", "}", event.MaxDepth-1), nil},
		{nest(`{"a":`, "{}", "}", event.MaxDepth), event.ErrTooDeep},
		{`{"a":` + nest("[", "", "]", 20_000) + "}", event.ErrTooDeep},
		{"<a>" + strings.Repeat("x", event.MaxBytes-7) + "</a>", nil},
		{"<a>" + strings.Repeat("x", event.MaxBytes-6) + "</a>", event.ErrTooLarge},
	} {
		if _, err := event.Parse([]byte(c.text)); !errors.Is(err, c.want) {
			t.Errorf("case %d: got %v, want %v", i, err, c.want)
		}
	}
}

func TestAListCannotMultiplyItsName(t *testing.T) {
	list := func(name int) []byte {
		return []byte(`{"` + strings.Repeat("n", name) + `": [` + strings.Repeat("1,", 200_000) + `1]}`)
	}
	if _, err := event.Parse(list(500_000)); err == nil { // 200 GB as XML
		t.Error("it was taken")
	}
	must(event.Parse(list(40)))
}

func TestRecords(t *testing.T) {
	for text, want := range map[string]string{
		"<E/>": "",
		"<E><Order Customer='A'/>\n<Order><Points>many</Points></Order></E>":             `[A NULL]; line 2 <Order><Points>many</Points></Order>: points: "many" is not a whole number of at most 64 bits`,
		`{"Order": [{"Customer": "A", "Points": null}, {"Customer": 7, "Points": "2"}]}`: "[A NULL]; [7 2]",
	} {
		if got := recordsOf(orders, text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
	root := &plan.Store{Schema: plan.Schema{{Name: "unit price", Type: expr.FloatType}, {Name: "n", Type: expr.FloatType}}, Events: &plan.File{Decimal: ","}}
	if got := recordsOf(root, `{"unit price": 1.125, "N": "2,5"}`); got != "[1.125 2.5]" {
		t.Errorf("columns by name, of the root: %s", got)
	}
}

func TestSelectorsOnManyGoroutines(t *testing.T) {
	for text, want := range map[string]bool{
		"//Order": true, "//Invoice": false, "//Order[Points > 6]": true, "//Order[Points > 7]": false, "count(//Order) = 2": false, "count(//Order)": true,
		"count(//Invoice)": false, "/*/@type = 'ORDER_CHANGED'": true, "string(//Invoice)": false, "string(1 = 2)": true, "/Event/Order": true, "/Order": false,
	} {
		path := must(event.CompilePath(text))
		var group sync.WaitGroup
		for _, source := range []string{orderXML, orderJSON, orderXML, orderJSON} {
			group.Go(func() {
				for range 50 {
					if path.Matches(parse(source)) != want {
						t.Errorf("%s over %s is not %v", text, source, want)
						return
					}
				}
			})
		}
		group.Wait()
	}
	for _, text := range []string{"//Order[", "nope(1)", "//Order@Id", "//Order Points", "a = ", "/*/Order/@"} {
		if _, err := event.CompilePath(text); err == nil {
			t.Errorf("%s passes for an XPath", text)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(orderXML))
	f.Add([]byte(orderJSON))
	f.Add([]byte(`{"":[[1,true],[]],"a\"b":"\\","#text":null,"@x":{}}`))
	reader := must(event.NewReader(orders))
	f.Fuzz(func(_ *testing.T, raw []byte) {
		if e, err := event.Parse(raw); err == nil {
			reader.Records(e, []int{0, 1})
			_ = e.XML()
		}
	})
}

func BenchmarkParseKeyAndRecords(b *testing.B) {
	reader, key, selector := must(event.NewReader(orders)), must(event.CompilePath("/*/Order/@Customer")), must(event.CompilePath("//Order"))
	for name, text := range map[string]string{"xml": orderXML, "json": orderJSON} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				e := parse(text)
				key.Key(e)
				selector.Matches(e)
				reader.Records(e, []int{0, 1})
			}
		})
	}
}

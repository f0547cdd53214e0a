package assist

import (
	"slices"
	"strings"
	"testing"

	"millrace/internal/compile"
	"millrace/internal/edit"
	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/model"
)

func TestComplete(t *testing.T) {
	options := append(Quoted(plan.Schema{{Name: "Unit Price", Type: expr.IntType}, {Name: "größe"}, {Name: "order_no"}}), Functions(false, false)...)
	for _, c := range []struct {
		before, first string
		replaced      int
	}{
		{"1 + uni", `"Unit Price"`, 3}, {`"Unit P`, `"Unit Price"`, 7}, {"é || grö", "größe", 3}, {"coale", "coalesce(", 5},
		{"x = 'uni", "", 0}, {"'it''s' || uni", `"Unit Price"`, 3}, {"a or", "", 0}, {"order_no", "", 0}, {"a + ", "", 0}, {"row_numb", "", 8},
	} {
		found, replaced := Complete(c.before, options, false)
		if first := append(found, Option{})[0].Value; first != c.first || replaced != c.replaced {
			t.Errorf("%s: got %q in place of %d runes", c.before, first, replaced)
		}
	}
}

func TestPairing(t *testing.T) {
	p := Pairing{Keys: []string{"id", "order_no", "total", "note"}, Values: []string{"ID", "OrderNo", "sum", "spare"}, Pairs: model.Value{}.With("total", model.Text("sum")), Implicit: true}
	p.Pairs = p.ByName()
	keys, values, implicit := p.Unpaired()
	if p.Pairs.Get("order_no").Text() != "OrderNo" || !slices.Equal(slices.Concat(keys, values, implicit), []string{"note", "spare", "id"}) {
		t.Errorf("unpaired %v and %v; by name %v", keys, values, implicit)
	}
}

func TestConcealLeavesNoPassword(t *testing.T) {
	for url, want := range map[string]string{
		"postgres://ann:s%40c@db:5432/dw":       "s@c",
		"postgres://ann:a@b/c@db/dw":            "a@b/c",
		"postgres://db/dw?password=x1&user=a@b": "x1",
		"ann:secret@tcp(db:3306)/dw":            "secret",
		"host=db password='two words' user=ann": "two words",
		"postgres://ann@db:5432/dw":             "",
		"postgres://ann:${env:P}@db/dw":         "",
		"postgres://${env:U}@db/dw":             "",
	} {
		if concealed, password := edit.Conceal(url, "P"); password != want || compile.HasPassword(concealed) || want == "" && concealed != url {
			t.Errorf("%s gave %s and %q", url, concealed, password)
		}
	}
}

func TestAddressKeepsAURLAndSpotsAPasswordEarly(t *testing.T) {
	for _, url := range []string{"postgres://ann:${env:P}@db:5432/dw?sslmode=require", "mysql://${env:U}@${host}/dw", "${env:URL}", ""} {
		if a, ok := ParseAddress(url); !ok || a.String() != url {
			t.Errorf("%s came back as %s", url, a)
		}
	}
	const typed = "postgres://ann:secret@db/dw"
	for end := strings.Index(typed, "secret"); end <= len(typed); end++ {
		if !MayHoldSecret(typed[:end], true) || !MayHoldSecret(typed[:end], false) {
			t.Errorf("%s would be shown", typed[:end])
		}
	}
	if MayHoldSecret("db.local:5432", true) || MayHoldSecret("${env:USER}", false) {
		t.Error("a plain part was taken for a secret")
	}
}

const scenario = `millrace: 1
connections:
  dw: {driver: duckdb, path: dw.duckdb}
stores:
  orders: {columns: {amount: int, customer: text, Unit Price: int}, rows: []}
  customers: {columns: {code: text, number: int}, rows: []}
  result: {connection: dw, table: result, columns: {amount: int, customer: {type: text}}}
processes:
  load:
    tasks:
      read: {kind: input, store: orders}
      large: {kind: filter, from: read, where: "amount > 1 AND customer <> 'amuont'"}
      priced: {kind: derive, from: large.rejected, set: {a: round(amount), b: '"Unit Price" * 2'}}
      find: {kind: lookup, from: priced, store: customers, match: {customer: code}, take: {n: number}}
      sorted: {kind: sort, from: find, order: [customer, amount desc]}
      write: {kind: output, from: sorted, store: result, mode: replace}
`

func repaired(t *testing.T, text string) *model.Scenario {
	t.Helper()
	s := model.Parse("", []byte(text))
	result := compile.Scenario(t.Context(), s, compile.Options{})
	for _, d := range result.Diagnostics {
		if repair := RepairOf(s, d, result.Offers); repair != nil {
			s = repair.Apply()
			if left := compile.Scenario(t.Context(), s, compile.Options{}).Diagnostics; len(left) > 0 {
				t.Errorf("%s left %+v", repair.Label, left)
			}
			return s
		}
	}
	t.Fatalf("no repair for %+v", result.Diagnostics)
	return nil
}

func TestARepairUndoesASlip(t *testing.T) {
	for right, wrong := range map[string]string{
		"amount > 1": "amuont > 1", "round(": "ruond(", `'"Unit Price"`: "'UnitPrice", "kind: filter": "kind: fliter", "where:": "wehre:",
		"store: orders": "store: order", "from: large.": "from: lrage.", ".rejected": ".rejeted", "{customer: code}": "{custmer: code}",
		": code}": ": cdoe}", "n: number": "n: nubmer", "amount desc": "amout desc", "mode: replace": "mode: overwrite", "connection: dw": "connection: dww",
		"driver: duckdb": "driver: duckbd", "path: dw": "pth: dw", "number: int": "number: itn", "{type: text}": "{tpye: text}", "type: text": "type: txet",
		"take:": "order: [code], take:", "millrace: 1": "millrace: 1\nflavour: x",
	} {
		t.Run(wrong, func(t *testing.T) {
			if got := repaired(t, strings.Replace(scenario, right, wrong, 1)); !got.Root().Equal(model.Parse("", []byte(scenario)).Root()) {
				text, _ := got.Bytes()
				t.Errorf("got\n%s", text)
			}
		})
	}
}

func TestRepairsThatAddATask(t *testing.T) {
	for _, change := range [][2]string{{"code: text", "code: int"}, {"{type: int}", "{type: date}"}} {
		s := repaired(t, strings.Replace(strings.Replace(scenario, "{type: text}", "{type: int}", 1), change[0], change[1], 1))
		if to := edit.Tasks(s, "load").Get("convert").Get("to"); !slices.Equal(edit.Keys(to), []string{"customer"}) {
			t.Errorf("%s: it converts %v", change[1], edit.Keys(to))
		}
	}
	if s := repaired(t, scenario+"      spare: {kind: distinct, from: read}\n"); edit.Tasks(s, "load").Get("output").Get("from").Text() != "spare" {
		t.Error("the rows still go nowhere")
	}
}

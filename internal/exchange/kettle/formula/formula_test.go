package formula

import (
	"strings"
	"testing"

	"millrace/internal/expr"
)

var (
	names = []string{"seven", "word", "none", "blank", "day"}
	types = []expr.Type{expr.IntType, expr.TextType, expr.IntType, expr.TextType, expr.DateType}
	row   = []expr.Value{expr.IntValue(7), expr.TextValue("It's  Up"), {}, {}, expr.DateValue(19753)} // Wednesday 2024-01-31
)

func find(name string) (int, bool) {
	for i := range names {
		if names[i] == name {
			return i, true
		}
	}
	return 0, false
}

func scope(hop bool) Scope {
	return Scope{Hop: hop, Field: func(name string) (string, expr.Type, bool) {
		i, ok := find(name)
		return name, types[i], ok
	}}
}

func TestFormulasGiveASpreadsheetsValues(t *testing.T) {
	for _, c := range []struct {
		hop          bool
		source, want string
		as           expr.Type
	}{
		{true, `-2^2 + 2^3^2`, "68", expr.IntType},
		{true, `[seven]% * 200 - -1`, "15", expr.IntType},
		{true, `[seven] / 2`, "4", expr.IntType},
		{true, `-[seven] / 2`, "-3", expr.IntType},
		{false, `[seven] / 2`, "3", expr.IntType},
		{true, `[none] + 1`, "1", expr.IntType},
		{true, `[blank] & "a""b" & [seven] & 1.50 & TRUE`, `a"b71.5TRUE`, expr.TextType},
		{true, `IF(TRIM([word]) = "it's up", "same", "not")`, "same", expr.TextType},
		{false, `IF([seven] = "7"; "same"; "not")`, "same", expr.TextType},
		{true, `IF([seven] > 9, "many", [seven])`, "7", expr.IntType},
		{true, `AND([none], "true", NOT(ISBLANK([word])), ISNUMBER([seven]), OR([none], 1))`, "true", expr.BoolType},
		{true, `MOD(-[seven], 3) & INT(-2.5) & EVEN(-3) & ODD(2) & QUOTIENT(7, 2)`, "2-3-433", expr.TextType},
		{true, `ROUND(267.5 / 100, 2)`, "2.68", expr.FloatType},
		{true, `ROUNDUP(-3.2, 0) + ROUNDDOWN(3.99, 1)`, "-0.1", expr.DecimalType(9, 1)},
		{true, `AVERAGE([seven], [none], 3) + MIN([none], 2) + SUM(1, [none])`, "8", expr.IntType},
		{true, `REPLACE("abcdef", 2, 3, "X") & MID("abc", 2, 9) & LEFT("yz") & FIND("c", "abc")`, "aXefbcy3", expr.TextType},
		{true, `DATE(2023, 14, 0)`, "2024-01-31", expr.DateType},
		{true, `EOMONTH([day], 1) - 1`, "2024-02-28", expr.DateType},
		{true, `[day] - DATE(2024, 1, 1) + WEEKDAY([day])`, "34", expr.IntType},
		{true, `[day] + 0.5`, "2024-01-31 12:00:00", expr.TimestampType},
	} {
		got, err := Translate(c.source, c.as, scope(c.hop))
		if err != nil {
			t.Errorf("%s: %v", c.source, err)
			continue
		}
		e, err := expr.Parse(got.Expression, expr.Scope{Column: func(_, name string) (expr.Expr, error) {
			i, _ := find(name)
			return &expr.Column{Index: i, Name: name, Of: types[i]}, nil
		}})
		if err != nil {
			t.Errorf("%s became %s: %v", c.source, got.Expression, err)
		} else if v := e.Eval(row).String(); v != c.want {
			t.Errorf("%s became %s, which is %s; want %s", c.source, got.Expression, v, c.want)
		}
	}
}

func TestWhatHasNoEqualIsNamed(t *testing.T) {
	for source, want := range map[string]string{
		`VLOOKUP(1, 2)`:          "VLOOKUP",
		`[lost]`:                 "[lost]",
		`1 +`:                    "ends too soon",
		`"open`:                  "cannot be read",
		`[word] = 1`:             "compares",
		`[day] * 2`:              "date as a number",
		strings.Repeat("(", 500): "nested",
		strings.Repeat("ODD(", 40) + "1" + strings.Repeat(")", 40): "too long",
	} {
		if _, err := Translate(source, expr.IntType, scope(true)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30s: got %v, want %q", source, err, want)
		}
	}
}

package sqlcolumns

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"millrace/internal/expr"
)

// AnyNumber is the type for a number whose digits nobody states.
var AnyNumber = expr.DecimalType(28, 10)

func byWord(groups map[expr.Type]string) map[string]expr.Type {
	types := map[string]expr.Type{}
	for t, words := range groups {
		for _, w := range strings.Fields(words) {
			types[w] = t
		}
	}
	return types
}

var typeNames = byWord(map[expr.Type]string{
	expr.IntType:            "int integer bigint smallint tinyint int2 int4 int8 signed unsigned",
	expr.FloatType:          "float double real float4 float8",
	expr.TextType:           "text char varchar nchar nvarchar varchar2 nvarchar2 character uuid uniqueidentifier",
	expr.BoolType:           "bool boolean bit",
	expr.DateType:           "date",
	expr.TimestampType:      "timestamp timestamptz datetime datetime2 smalldatetime",
	expr.DecimalType(19, 4): "money smallmoney",
	AnyNumber:               "decimal numeric number",
})

// results are the functions whose type does not depend on their arguments.
var results = byWord(map[expr.Type]string{
	expr.IntType:       "count count_big row_number rank dense_rank year month day quarter length len char_length datediff datepart",
	expr.TextType:      "concat concat_ws upper lower trim ltrim rtrim substr substring left right replace lpad rpad to_char date_format datename md5 group_concat string_agg listagg",
	expr.DateType:      "date curdate current_date",
	expr.TimestampType: "now getdate getutcdate sysdate sysdatetime systimestamp current_timestamp localtimestamp to_timestamp to_date str_to_date dateadd date_trunc",
})

func namedType(ts tokens) expr.Type {
	t := typeNames[strings.ToLower(ts.at(0).text)]
	if digits, err := strconv.Atoi(ts.at(2).text); t == AnyNumber && err == nil && digits > 0 {
		places, _ := strconv.Atoi(ts.at(4).text) // none is 0
		return expr.DecimalType(digits, places)
	}
	return t
}

// typeOf gives an expression's type, and whether that is more than a guess.
func typeOf(ts tokens) (t expr.Type, certain bool) {
	ts = ts.bare()
	name, inside := ts.call()
	arguments := inside.split(",")
	switch first := ts.at(0); {
	case len(ts) == 0 || first.is("select", "null"):
		return t, false
	case len(ts) == 1 && first.kind == text, ts.has("||"):
		return expr.TextType, true
	case len(ts) == 1 && first.kind == number && strings.ContainsAny(first.text, ".eE"):
		return AnyNumber, false
	case len(ts) == 1 && first.kind == number:
		return expr.IntType, true
	case len(ts) == 1 && first.is("current_date", "current_timestamp", "localtimestamp", "sysdate", "systimestamp"):
		return results[strings.ToLower(first.text)], true
	case ts.column() != "":
		return Guess(ts.column()), false
	case name == "cast" || name == "try_cast":
		t = namedType(inside.from(inside.find("as") + 1))
		return t, t.Kind != expr.Untyped
	case name == "convert":
		t = cmp.Or(namedType(arguments[len(arguments)-1]), namedType(inside))
		return t, false
	case results[name].Kind != expr.Untyped:
		return results[name], true
	case slices.Contains([]string{"sum", "avg", "round", "abs", "to_number"}, name), ts.has("*", "/"):
		return AnyNumber, false
	case slices.Contains([]string{"min", "max", "coalesce", "ifnull", "isnull", "nvl", "nullif", "greatest", "least", "date_add", "date_sub", "lag", "lead"}, name):
		return common(arguments), false
	case first.is("case"):
		var branches []tokens
		for body := ts[1 : len(ts)-1]; body.has("then", "else"); {
			body = body.from(body.find("then", "else") + 1)
			branches = append(branches, body[:body.find("when", "else")])
		}
		return common(branches), false
	case ts.has("+", "-"):
		at := ts.find("+", "-")
		if t, _ = typeOf(ts[:at]); t.IsTime() || t.Kind == expr.Text {
			return t, false
		}
		return AnyNumber, false
	case ts.has("::"):
		cast := ts.split("::")
		t = namedType(cast[len(cast)-1])
		return t, t.Kind != expr.Untyped
	}
	return t, false
}

// common is the likeliest type of values that stand in for each other.
func common(values []tokens) (all expr.Type) {
	for _, value := range values {
		t, _ := typeOf(value)
		if wide, ok := expr.Widen(all, t); ok && (all != AnyNumber && t != AnyNumber || wide.Kind == expr.Float) {
			all = wide
		} else if ok {
			all = AnyNumber
		}
	}
	return all
}

var (
	humps     = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	nameHints = byWord(map[expr.Type]string{
		expr.IntType:       "id key sk tk count year version",
		expr.TimestampType: "date datetime timestamp at created updated modified",
		expr.TextType:      "name code description desc text status",
		AnyNumber:          "amount price total cost balance quantity qty rate",
	})
)

// Guess gives the type that a column's name hints at, or Untyped.
func Guess(name string) expr.Type {
	words := strings.FieldsFunc(strings.ToLower(humps.ReplaceAllString(name, "${1}_$2")), func(r rune) bool { return r == '_' || r == ' ' })
	if len(words) == 0 {
		return expr.Type{}
	}
	if t, ok := nameHints[words[len(words)-1]]; ok || !slices.Contains([]string{"id", "date", "total"}, words[0]) {
		return t
	}
	return nameHints[words[0]]
}

package kettle

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"millrace/internal/exchange/sqlcolumns"
	"millrace/internal/exchange/xmltree"
	"millrace/internal/expr"
)

// A file does not state the types of a query's columns, so they are inferred from what its other steps do with them.

// typedUses are the places where a step names a field and, beside it, the type that it expects.
var typedUses = []struct{ kind, at, name, typ string }{
	{"DBJoin", "parameter/field", "name", "type"},
	{"SwitchCase", "", "fieldname", "case_value_type"},
	{"StreamLookup", "lookup/value", "name", "type"},
	{"Denormaliser", "fields/field", "field_name", "target_type"},
	{"", "fields/field", "name", "type"},
}

// impliedUses are the places where a step names a field that can have only one sort of type.
var impliedUses = []struct {
	kind, at string
	typ      expr.Type
}{
	{"DimensionLookup", "fields/date/name", expr.TimestampType},
	{"DimensionLookup", "start_date_field_name", expr.TimestampType},
	{"NumberRange", "inputField", expr.FloatType},
	{"StringOperations", "fields/field/in_stream_name", expr.TextType},
	{"ReplaceString", "fields/field/in_stream_name", expr.TextType},
	{"StringCut", "fields/field/in_stream_name", expr.TextType},
	{"FieldSplitter", "splitfield", expr.TextType},
	{"SplitFieldToRows3", "splitfield", expr.TextType},
}

// peerUses are the places where a step names two fields of one type.
var peerUses = []struct{ kind, at, one, other string }{
	{"SelectValues", "fields/field", "name", "rename"},
	{"StreamLookup", "lookup/key", "name", "field"},
	{"StreamLookup", "lookup/value", "name", "rename"},
}

func isCopy(calculation string) bool {
	return calculation == "COPY_FIELD" || calculation == "COPY_OF_FIELD"
}

var (
	testedInFormula   = regexp.MustCompile(`(?i)\b(?:IF|NOT)\(\s*\[([^\]]+)\]\s*[;)]`)
	datesCalculated   = regexp.MustCompile(`DATE|^ADD_(DAYS|MONTHS|HOURS|MINUTES|SECONDS)$|_OF_(YEAR|MONTH|WEEK|DAY|HOUR|MINUTE)`)
	numbersCalculated = regexp.MustCompile(`^(ADD|ADD3|SUBTRACT|MULTIPLY|DIVIDE|SQUARE.*|PERCENT_.|COMBINATION_.|ROUND.*|ABS|CEIL|FLOOR|REMAINDER)$`)
)

// typeHints hold what a file suggests, by field names in lower case.
type typeHints struct {
	types map[string]expr.Type
	peers map[string][]string
}

func (h typeHints) suggest(name string, of expr.Type) {
	if name = strings.ToLower(name); name != "" && h.types[name].Kind == expr.Untyped {
		h.types[name] = of
	}
}

func (h typeHints) stated(name, kind string) {
	if of, ok := kettleType(kind); ok {
		h.suggest(name, of)
	}
}

func (h typeHints) pair(one, other string) {
	if one, other = strings.ToLower(one), strings.ToLower(other); one != "" && other != "" {
		h.peers[one], h.peers[other] = append(h.peers[one], other), append(h.peers[other], one)
	}
}

func (h typeHints) learn(kind string, n *xmltree.Node) {
	for _, use := range typedUses {
		for _, each := range n.All(use.at) {
			if use.kind == "" || use.kind == kind {
				h.stated(each.Peek(use.name), each.Peek(use.typ))
			}
		}
	}
	for _, use := range impliedUses {
		for _, each := range n.All(use.at) {
			if use.kind == kind {
				h.suggest(each.Peek(""), use.typ)
			}
		}
	}
	for _, use := range peerUses {
		for _, each := range n.All(use.at) {
			if use.kind == kind {
				h.pair(each.Peek(use.one), each.Peek(use.other))
			}
		}
	}
	for _, each := range n.All("fields/meta") {
		if kind := each.Peek("type"); kind != "String" && each.Peek("conversion_mask") == "" {
			h.stated(each.Peek("name"), kind)
		}
	}
	for _, each := range n.Find("condition") {
		h.pair(each.Peek("leftvalue"), each.Peek("rightvalue"))
		if each.Peek("value/text") != "" {
			h.stated(each.Peek("leftvalue"), each.Peek("value/type"))
		}
	}
	others := n.All("keys_2/key")
	for i, each := range n.All("keys_1/key") {
		if i < len(others) {
			h.pair(each.Peek(""), others[i].Peek(""))
		}
	}
	for _, each := range n.All("fields/field") {
		if how := each.Peek("type"); strings.HasSuffix(how, "SUM") || how == "AVERAGE" || how == "MEDIAN" || how == "STD_DEV" {
			h.suggest(each.Peek("subject"), sqlcolumns.AnyNumber)
		}
	}
	for _, each := range n.Find("formula_string") {
		for _, tested := range testedInFormula.FindAllStringSubmatch(each.Peek(""), -1) {
			h.suggest(tested[1], expr.BoolType)
		}
	}
	for _, each := range n.All("calculation") {
		h.calculation(each)
	}
}

func (h typeHints) calculation(n *xmltree.Node) {
	a, b := n.Peek("field_a"), n.Peek("field_b")
	h.stated(n.Peek("field_name"), n.Peek("value_type"))
	switch how := n.Peek("calc_type"); {
	case isCopy(how):
		h.pair(a, n.Peek("field_name"))
	case how == "NVL":
		h.pair(a, b)
	case datesCalculated.MatchString(how):
		if h.suggest(a, expr.TimestampType); strings.Contains(how, "DIFF") {
			h.suggest(b, expr.TimestampType)
		} else if strings.HasPrefix(how, "ADD_") {
			h.suggest(b, expr.IntType)
		}
	case numbersCalculated.MatchString(how) && n.Peek("value_type") != "String":
		for _, name := range []string{a, b, n.Peek("field_c")} {
			h.suggest(name, sqlcolumns.AnyNumber)
		}
	}
}

// likelyType guesses a field's type from its uses, then from like, then from its name and those of its peers.
func (s *step) likelyType(name string, like expr.Type) expr.Type {
	if s.t.hints.types == nil {
		s.t.hints = typeHints{map[string]expr.Type{}, map[string][]string{}}
		for _, other := range s.t.steps {
			s.t.hints.learn(other.kind, other.node)
		}
	}
	var used, named expr.Type
	family := []string{strings.ToLower(name)}
	for i := 0; i < len(family); i++ {
		used, named = cmp.Or(used, s.t.hints.types[family[i]]), cmp.Or(named, sqlcolumns.Guess(family[i]))
		for _, peer := range s.t.hints.peers[family[i]] {
			if !slices.Contains(family, peer) {
				family = append(family, peer)
			}
		}
	}
	return cmp.Or(used, like, sqlcolumns.Guess(name), named)
}

// cachedType is the type that later versions of Kettle save with a query.
func (s *step) cachedType(name string) expr.Type {
	for _, meta := range s.node.All("row-meta/value-meta") {
		if of, ok := kettleType(meta.Peek("type")); ok && strings.EqualFold(meta.Peek("name"), name) {
			return of
		}
	}
	return expr.Type{}
}

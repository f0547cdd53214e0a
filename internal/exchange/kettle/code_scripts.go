package kettle

import (
	"regexp"
	"strings"

	"millrace/internal/expr"
)

// Java and JavaScript are translated only where they are so plain that they cannot mean anything else.
var (
	codeName       = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	codeString     = regexp.MustCompile(`^(?:"[^"\\]+"|'[^'\\]{2,}')$`)
	codeInteger    = regexp.MustCompile(`^-?(?:0|[1-9]\d{0,8})$`)
	codeComment    = regexp.MustCompile(`(?m)^\s*//.*$`)
	codeAssignment = regexp.MustCompile(`^(?:var\s+)?([A-Za-z_]\w*)\s*=\s*(.+?)\s*;?$`)
	javaNullTest   = regexp.MustCompile(`^(\w+)\s*([=!])=\s*null$`)
	javaEquals     = regexp.MustCompile(`^(!?)\s*(?:("[^"\\]+")\.equals\(\s*(\w+)\s*\)|(\w+)\.equals\(\s*("[^"\\]+")\s*\))$`)
	javaOrder      = regexp.MustCompile(`^(\w+)\s*(<=|>=|<|>)\s*(-?(?:0|[1-9]\d{0,8}))$`)
)

// plainValue translates a constant or a field's name, if it has the wanted type already.
func plainValue(code string, in stream, want expr.Type) (string, bool) {
	switch {
	case code == "true", code == "false":
		return code, want.Kind == expr.Bool
	case codeString.MatchString(code):
		return literal(code[1 : len(code)-1]), want.Kind == expr.Text
	case codeInteger.MatchString(code):
		return "CAST(" + code + " AS " + want.String() + ")", want.IsNumber()
	case codeName.MatchString(code):
		c, ok := in.column(code)
		return quote(c.name), ok && c.name == code && c.typ.Kind == want.Kind
	}
	return "", false
}

func javaExpressions(s *step) {
	in := s.in()
	edit := s.editing(in)
	for _, o := range s.each(formulaList) {
		field := computedField(o)
		value, ok := plainValue(o.text("formula_string"), in, field.typ)
		if !ok || o.text("replace_field") != "" {
			s.refuse("the Java expression for %s is more than a constant or a copy of a field", field.name)
			return
		}
		edit.add(field, value)
	}
	s.give(edit.done())
}

// javaCondition translates tests of single fields joined by && and ||, which bind as AND and OR do.
func (s *step) javaCondition(code string, in stream) (string, bool) {
	for _, operator := range [][2]string{{"||", " OR "}, {"&&", " AND "}} {
		if first, rest, ok := strings.Cut(code, operator[0]); ok {
			a, plainA := s.javaCondition(first, in)
			b, plainB := s.javaCondition(rest, in)
			return a + operator[1] + b, plainA && plainB
		}
	}
	code = strings.TrimSpace(code)
	if m := javaNullTest.FindStringSubmatch(code); m != nil {
		return quote(s.column(in, m[1]).name) + map[string]string{"=": " IS NULL", "!": " IS NOT NULL"}[m[2]], true
	}
	const onNull = "a row with an empty field is tested like any other, where Java would stop with an error"
	if m := javaEquals.FindStringSubmatch(code); m != nil {
		c := s.column(in, m[3]+m[4])
		if m[4] != "" {
			s.differs(onNull)
		}
		test := map[string]string{"": " IS NOT DISTINCT FROM ", "!": " IS DISTINCT FROM "}[m[1]]
		return quote(c.name) + test + literal(strings.Trim(m[2]+m[5], `"`)), c.typ.Kind == expr.Text
	}
	if m := javaOrder.FindStringSubmatch(code); m != nil {
		s.differs(onNull)
		return quote(s.column(in, m[1]).name) + " " + m[2] + " " + m[3], true
	}
	return plainValue(code, in, expr.BoolType)
}

func javaFilter(s *step) {
	const longest = 2000
	in, code := s.in(), s.text("condition")
	where, ok := "", len(code) <= longest
	if ok {
		where, ok = s.javaCondition(code, in)
	}
	if !ok {
		s.refuse("its Java condition is more than plain tests of fields")
		return
	}
	out := s.task("filter", in, set("where", where))
	s.give(out)
	switch yes, no := s.text("send_true_to"), s.text("send_false_to"); {
	case yes != "" && no != "":
		s.giveTo(yes, out)
		s.giveTo(no, s.exit(out, "rejected"))
	case yes != "" || no != "":
		s.refuse("it names only one of its two targets")
	}
}

func scriptFields(s *step) []column {
	var fields []column
	for _, o := range s.each("fields/field") {
		field := s.field(o)
		if name := o.text("rename"); name != "" {
			field.name = name
		}
		fields = append(fields, field)
	}
	return fields
}

// scriptAssignments reads a script in which each line sets a new variable.
func scriptAssignments(s *step, in stream) (map[string]string, bool) {
	scripts, assigned := s.each("jsScripts/jsScript"), map[string]string{}
	if len(scripts) != 1 || scripts[0].number("jsScript_type", 0) != 0 {
		return nil, false
	}
	scripts[0].ignore("jsScript_name")
	for line := range strings.Lines(codeComment.ReplaceAllString(scripts[0].text("jsScript_script"), "")) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		m := codeAssignment.FindStringSubmatch(line)
		if m == nil {
			return nil, false
		}
		if _, isField := in.column(m[1]); isField || assigned[m[1]] != "" {
			return nil, false
		}
		assigned[m[1]] = m[2]
	}
	return assigned, true
}

func javaScript(s *step) {
	const reason = "its JavaScript does more than give constants or copy fields"
	s.ignore("optimizationLevel")
	in := s.in()
	assigned, ok := scriptAssignments(s, in)
	edit, fields, used := s.editing(in), scriptFields(s), map[string]bool{}
	for i, o := range s.each("fields/field") {
		value, plain := plainValue(assigned[o.text("name")], in, fields[i].typ)
		if !plain {
			s.refuse(reason)
			return
		}
		used[o.text("name")] = true
		edit.add(fields[i], value)
	}
	// A variable that no field takes may be one that steers the step, as trans_Status does.
	if !ok || len(used) != len(assigned) {
		s.refuse(reason)
		return
	}
	s.give(edit.done())
}

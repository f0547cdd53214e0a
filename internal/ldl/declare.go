package ldl

import (
	"slices"
	"strings"
)

// database reads the stores' columns, as in database({ src(id: int) }).
func (p *parser) database() {
	p.expect("(", "({ and the stores")
	p.expect("{", "{ and the stores")
	p.each("}", func() { p.stores = append(p.stores, p.declaration()) })
	p.expect(")", ")")
	p.expect(".", "a full stop")
}

func (p *parser) declaration() declaration {
	d := declaration{predicate: p.predicate()}
	p.expect("(", "( and the columns of "+d.String())
	p.each(")", func() {
		if d.columns = append(d.columns, p.name("the name of a column")); !p.accept(":") {
			return
		}
		start := p.peek().start
		p.name("a type")
		if end, ok := p.closer[p.at]; ok {
			p.at = end + 1
		}
		d.types = append(d.types, strings.Join(strings.Fields(p.source[start:p.lexeme(p.at-1).end]), ""))
	})
	if len(d.types) != len(d.columns) {
		d.types = nil
	}
	return d
}

// directive reads one of the lines that directives writes.
func (p *parser) directive() {
	label := func() string {
		if p.peek().kind != quotedText {
			p.fail("a label in quotes")
		}
		return p.take().text
	}
	switch {
	case p.accept("label"):
		id := p.predicate().String()
		p.labels[id] = label()
	case p.accept("process"):
		process := Process{p.name("the id of a process"), label()}
		if p.processes = append(p.processes, process); p.accept("from") {
			p.firstRules[p.name("the label of a rule")] = process.ID
		}
	case p.accept("columns"):
		p.schemas = append(p.schemas, p.declaration())
	default:
		p.fail("label, process or columns")
	}
	p.expect(".", "a full stop")
}

// directives lists what Parse could not work out from the rules: processes, labels, and some schemata's columns.
func (p *Program) directives() (lines []string) {
	firstOfProcess, defining := map[string]*Rule{}, map[*Schema]*Rule{}
	for _, rule := range slices.Backward(p.Rules) {
		firstOfProcess[rule.Process], defining[rule.Head.Schema] = rule, rule
	}
	for _, process := range p.Processes {
		line := "process " + spellName(process.ID) + " " + quote(process.Label, '\'')
		if first := firstOfProcess[process.ID]; first != nil {
			line += " from " + spellName(first.Label)
		}
		lines = append(lines, line)
	}
	for _, module := range p.Modules {
		if module.Label != "" && module.Label != module.ID {
			lines = append(lines, "label "+spellName(module.ID)+" "+quote(module.Label, '\''))
		}
		for _, schema := range module.Schemas {
			if rule := defining[schema]; schema.Role != Stored && (rule == nil || !slices.Equal(schema.Columns, printedColumns(rule))) {
				columns := make([]string, len(schema.Columns))
				for i, column := range schema.Columns {
					columns[i] = spellName(column)
				}
				lines = append(lines, "columns "+spellSchema(schema)+"("+strings.Join(columns, ", ")+")")
			}
		}
	}
	return lines
}

func printedColumns(rule *Rule) []string {
	names := varNames(rule)
	return headColumns(rule, func(v Var) string { return names[v] })
}

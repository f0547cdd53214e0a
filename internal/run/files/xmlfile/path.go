package xmlfile

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/antchfx/xpath"

	"millrace/internal/run/files/cell"
)

// step is a name in a plain path. Names match without regard to case, and to prefix unless the step has one.
type step struct {
	prefix, name string
	attribute    bool
}

var plainStep = regexp.MustCompile(`^(@?)(?:([\pL_][\pL\pN_.-]*):)?([\pL_][\pL\pN_.-]*|\*)$`)

// plainSteps takes apart a path such as a/b/@c.
func plainSteps(path string) (steps []step, ok bool) {
	for _, text := range strings.Split(strings.TrimSuffix(path, "/text()"), "/") {
		switch match := plainStep.FindStringSubmatch(text); {
		case text == ".":
		case match == nil || len(steps) > 0 && steps[len(steps)-1].attribute:
			return nil, false
		default:
			steps = append(steps, step{match[2], match[3], match[1] != ""})
		}
	}
	return steps, true
}

func (s step) matches(n *node) bool {
	return n.name != "" && (s.name == "*" || strings.EqualFold(s.name, n.name)) && (s.prefix == "" || s.prefix == n.prefix) && !n.isDeclaration()
}

func (s step) among(parent *node) []*node {
	if s.attribute {
		return parent.attributes
	}
	return parent.children
}

func follow(from *node, steps []step, found []*node) []*node {
	if len(steps) == 0 {
		return append(found, from)
	}
	candidates := steps[0].among(from)
	exact := slices.ContainsFunc(candidates, func(n *node) bool { return n.name == steps[0].name })
	for _, n := range candidates {
		if steps[0].matches(n) && (!exact || n.name == steps[0].name) {
			found = follow(n, steps[1:], found)
		}
	}
	return found
}

// named finds what a column without a path reads: an element, else an attribute, else either below a dot, else the record's own text.
func named(from *node, name string, found []*node) []*node {
	before := len(found)
	for _, child := range from.children {
		if child.isElement() && strings.EqualFold(columnName(child.name), name) {
			found = append(found, child)
		}
	}
	if len(found) == before {
		found = follow(from, []step{{name: strings.TrimPrefix(name, "@"), attribute: true}}, found)
	}
	if len(found) > before {
		return found
	}
	for _, child := range from.children {
		if own := columnName(child.name); child.isElement() && len(name) > len(own) && name[len(own)] == '.' && strings.EqualFold(name[:len(own)], own) {
			found = named(child, name[len(own)+1:], found)
		}
	}
	if len(found) == before && strings.EqualFold(from.name, name) && (from.hasText() || !slices.ContainsFunc(from.children, (*node).isElement)) {
		return append(found, from)
	}
	return found
}

// anywhere is the reach of a path that may look at any part of the document.
const anywhere = math.MaxInt

// selector finds a column's value for a record.
type selector struct {
	column     *cell.Column
	up         int // the ancestor from which the rest of the path starts
	reach      int // the highest ancestor that it can look at
	steps      []step
	expression *xpath.Expr // when the rest is not plain steps

	// Records with the same ancestor have the same value.
	lastFrom *node
	last     cell.Cell
	found    []*node
}

var wideReach = regexp.MustCompile(`(^|[^\pL\pN_.*)\]/-])/|ancestor|parent::|preceding|following`)

func newSelector(column *cell.Column) (*selector, error) {
	s := &selector{column: column}
	path := strings.TrimSpace(column.Path)
	if path == "" {
		return s, nil
	}
	for ; strings.HasPrefix(path, "../") && !strings.HasPrefix(path, "..//") && !strings.ContainsAny(path, " |=<>+"); path = path[len("../"):] {
		s.up++
	}
	var plain bool
	if s.steps, plain = plainSteps(path); plain {
		s.reach = s.up
		return s, nil
	}
	if s.reach = s.up + strings.Count(path, ".."); wideReach.MatchString(path) {
		s.reach = anywhere
	}
	if strings.HasPrefix(path, "/") && !strings.ContainsAny(path, " |=<>+") {
		s.up = anywhere
	}
	var err error
	s.expression, err = compile(path, "the path of column "+column.Name)
	return s, err
}

func compile(path, what string) (*xpath.Expr, error) {
	expression, err := xpath.Compile(path)
	if err == nil { // the library drops whatever follows a whole expression, unless a bracket is still open
		_, err = xpath.Compile("(" + path + ")")
	}
	if err != nil {
		return nil, fmt.Errorf("%s, %s, is not an XPath", what, path)
	}
	return expression, nil
}

func (n *node) ancestor(up int) *node {
	for ; up > 0 && n.parent != nil; up-- {
		n = n.parent
	}
	return n
}

// evaluate gives the nodes that an expression selects, or the value that it computes.
func evaluate(expression *xpath.Expr, from *node) (found []*node, computed cell.Cell) {
	defer func() {
		if cause := recover(); cause != nil { // the library panics on an argument of the wrong type
			found, computed = nil, cell.Cell{Text: fmt.Sprintf("%s cannot be evaluated: %v", expression, cause), Form: cell.Fault}
		}
	}()
	switch result := expression.Evaluate(&navigator{from, expression.String()}).(type) {
	case *xpath.NodeIterator:
		seen := map[*node]bool{}
		for result.MoveNext() {
			if at := result.Current().(*navigator).at; !seen[at] {
				found, seen[at] = append(found, at), true
			}
		}
	case float64:
		if computed.Form = cell.Null; !math.IsNaN(result) {
			computed = cell.Cell{Text: strconv.FormatFloat(result, 'f', -1, 64), Form: cell.Number}
		}
	default:
		computed = cell.Cell{Text: fmt.Sprint(result), Form: cell.Bare}
	}
	return found, computed
}

// read returns the column's cell, and leaves the nodes that it comes from in found.
func (s *selector) read(record *node) cell.Cell {
	from := record.ancestor(s.up)
	if from == s.lastFrom {
		return s.last
	}
	s.lastFrom, s.last = from, cell.Cell{}
	switch {
	case s.expression != nil:
		s.found, s.last = evaluate(s.expression, from)
	case s.column.Path != "":
		s.found = follow(from, s.steps, s.found[:0])
	default:
		s.found = named(from, s.column.Name, s.found[:0])
	}
	switch {
	case len(s.found) == 0:
	case s.column.Guessed && (len(s.found) > 1 || slices.ContainsFunc(s.found[0].children, (*node).isElement)):
		var markup []byte
		for _, n := range s.found {
			markup = n.appendXML(markup)
		}
		s.last = cell.Cell{Text: string(markup), Form: cell.String}
	case len(s.found) > 1:
		s.last = cell.Cell{Text: fmt.Sprintf("the record has %d of these; give the column a path that picks one, ending in [1]", len(s.found)), Form: cell.Fault}
	case s.found[0].isNil():
		s.last.Form = cell.Null
	case s.found[0].number:
		s.last = cell.Cell{Text: s.found[0].value(), Form: cell.Number}
	default:
		s.last = cell.Cell{Text: s.found[0].value(), Form: cell.Bare}
	}
	return s.last
}

// recordPath says which elements are records.
type recordPath struct {
	text       string
	steps      []step
	rooted     bool
	expression *xpath.Expr // when it is not plain steps
}

func newRecordPath(text string) (recordPath, error) {
	p := recordPath{text: text, rooted: strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "//")}
	var plain bool
	if p.steps, plain = plainSteps(strings.TrimLeft(text, "/")); plain && len(p.steps) > 0 && !p.steps[len(p.steps)-1].attribute {
		return p, nil
	}
	if !strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "(") && !strings.HasPrefix(text, ".") {
		text = "//" + text
	}
	var err error
	p.expression, err = compile(text, "the store's record")
	return p, err
}

func (p *recordPath) matches(n *node) bool {
	for _, s := range slices.Backward(p.steps) {
		if !s.matches(n) {
			return false
		}
		n = n.parent
	}
	return !p.rooted || n.parent == nil
}

// within lists the records in and below a node.
func (p *recordPath) within(top *node) (records []*node) {
	if p.expression != nil {
		records, _ = evaluate(p.expression, top)
		slices.SortStableFunc(records, func(a, b *node) int { return int(a.start - b.start) })
		return records
	}
	top.each(func(n *node) {
		if p.matches(n) {
			records = append(records, n)
		}
	})
	return records
}

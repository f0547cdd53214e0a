package model

import (
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

const (
	// maxFaults and parseBudget (in bytes) bound the time spent on a file that is broken all over.
	maxFaults   = 50
	parseBudget = 32 << 20
	// lookahead is how many lines the YAML library may read beyond the one at fault.
	lookahead = 6
)

// keyLine matches the start of a block entry; its group is the key.
var keyLine = regexp.MustCompile(`^[ \t]*["']?([^\s"':#{\[-][^"':#{\[]*)["']?:(?:\s|$)`)

// recovery masks one faulty entry after another until what is left is YAML.
type recovery struct {
	*lines     // the text as masked so far
	budget int // bytes left to parse
}

// parseAroundFaults returns the top mapping, if there is one, and records what it had to leave out.
func (d *document) parseAroundFaults(all *lines) *yaml.Node {
	r := recovery{lines: splitLines(d.text[:d.end]), budget: parseBudget + 4*d.end}
	for {
		top, reached, err := r.parse(r.count())
		if err == nil && (top == nil || top.Kind == yaml.MappingNode) {
			d.readable = r.text
			return top
		}
		fault := lineRange{r.nextContent(0), r.count()}
		problem := Diagnostic{
			Message:    "a scenario is made of keys such as millrace, stores and processes, and this text is not",
			Suggestion: "Check that this is a scenario file, and that each key is followed by a colon and a space.",
		}
		if err != nil {
			fault = r.entryAt(r.blame(r.firstBadLine(r.lineAt(max(reached-1, 0)))))
			problem = explain(r.between(fault.first, fault.next), err)
			problem.Task, problem.Field = place(keysAbove(all, fault.first))
		}
		if len(d.faults) >= maxFaults || r.budget < 0 {
			fault.next = r.count()
			problem.Message += "; the rest of the file was not read"
		}
		d.record(fault, problem, all)
		before := r.text
		if r.mask(fault); r.text == before {
			d.record(lineRange{0, r.count()}, problem, all)
			r.mask(lineRange{0, r.count()})
		}
	}
}

// record notes a fault. A run of lines with one mistake is reported once.
func (d *document) record(fault lineRange, problem Diagnostic, all *lines) {
	problem.Severity, problem.Code, problem.Line = Error, "syntax", fault.first+1
	repeats := len(d.faults) > 0 && all.nextContent(d.faults[len(d.faults)-1].next) >= fault.first &&
		d.problems[len(d.problems)-1].Message == problem.Message
	if !repeats {
		d.problems = append(d.problems, problem)
	}
	d.faults = append(d.faults, fault)
	d.versionHidden = d.versionHidden || fault.first <= all.nextContent(0) ||
		strings.Contains(all.between(fault.first, fault.next), "millrace")
}

func (r *recovery) parse(lineCount int) (*yaml.Node, int, error) {
	top, reached, err := parseYAML(r.between(0, lineCount))
	r.budget -= reached
	return top, reached, err
}

// firstBadLine returns the line after the longest start of the text that parses. Far from where
// the parser stopped, that can only be a line that opens a quote or a bracket.
func (r *recovery) firstBadLine(stopped int) int {
	near := lookahead
	for i := stopped; i > 0 && r.budget > 0; i-- {
		line := r.line(i)
		if hasControl(line) || (isContent(line) && (near > 0 || leavesOpen(line))) {
			near--
			if _, _, err := r.parse(i); err == nil {
				return i
			}
		}
	}
	return min(r.nextContent(0), stopped)
}

// blame moves the fault to the line before, where that is valid YAML and yet the likelier slip:
// a key with no colon, or a first entry that is out of line with all the others.
func (r *recovery) blame(bad int) int {
	before := r.previousContent(bad)
	if before < 0 || !keyLine.MatchString(r.line(bad)) {
		return bad
	}
	parent := r.previousContent(before)
	if parent >= 0 && !strings.HasSuffix(strings.TrimSpace(r.line(parent)), ":") {
		return bad
	}
	if alone, _, _ := parseYAML(r.line(before)); alone != nil && isPlain(alone) {
		return before
	}
	indent, indentBefore := indentOf(r.line(bad)), indentOf(r.line(before))
	likelier := indentOf(r.line(r.nextContent(bad+1))) == indent || (indent%indentStep == 0 && indentBefore%indentStep != 0)
	if likelier && parent >= 0 && indentOf(r.line(parent)) < indent && indentBefore != indent && isWholeEntry(r.line(before)) {
		return before
	}
	return bad
}

// entryAt returns the lines of the entry that starts on a line.
func (r *recovery) entryAt(first int) lineRange {
	entry := lineRange{first, first + 1}
	if isWholeEntry(r.line(first)) || conflictMark.MatchString(r.line(first)) || !isContent(r.line(first)) {
		return entry
	}
	indent := indentOf(r.line(first))
	for i := r.nextContent(entry.next); i < r.count(); i = r.nextContent(i + 1) {
		line := r.line(i)
		if at := indentOf(line); at < indent || (at == indent && line[at] != '}' && line[at] != ']') {
			break
		}
		entry.next = i + 1
	}
	return entry
}

// isWholeEntry reports whether a line is a key and all of its value.
func isWholeEntry(line string) bool {
	y, _, _ := parseYAML(strings.TrimSpace(line))
	if y == nil || y.Kind != yaml.MappingNode || len(y.Content) != 2 {
		return false
	}
	return !isEmpty(y.Content[1]) && !isBlockScalar(y.Content[1])
}

// mask turns lines into comments of the same length.
func (r *recovery) mask(fault lineRange) {
	text := []byte(r.text)
	for i := fault.first; i < fault.next; i++ {
		if line := r.line(i); line != "" {
			copy(text[r.start(i):], "#"+spaces(len(line)-1))
		}
	}
	r.text = string(text)
}

// keysAbove returns the path of keys to a line, going by indentation alone.
func keysAbove(all *lines, line int) []string {
	var path []string
	for limit := indentOf(all.line(line)) + 1; line >= 0 && limit > 0; line = all.previousContent(line) {
		text := all.line(line)
		if key := keyLine.FindStringSubmatch(text); key != nil && indentOf(text) < limit {
			path, limit = append(path, key[1]), indentOf(text)
		} else if path == nil && limit > indentOf(text) {
			limit = indentOf(text)
		}
	}
	slices.Reverse(path)
	return path
}

// place returns the task or store, and its setting, that a path of keys leads to.
func place(path []string) (task, field string) {
	switch {
	case len(path) > 1 && path[0] == "stores":
		path = path[1:]
	case len(path) > 3 && path[0] == "processes" && path[2] == "tasks":
		path = path[3:]
	default:
		return "", ""
	}
	if len(path) > 1 {
		field = path[1]
	}
	return path[0], field
}

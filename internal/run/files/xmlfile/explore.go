package xmlfile

import (
	"slices"
	"strings"

	"millrace/internal/run/files/table"
)

// Level is the elements at one path of a document, which could be its records.
type Level struct {
	Path   string
	Count  int // in the start of the document
	Values []Reach

	repeated map[string]bool // the paths that lead to several elements in some record
}

// Reach is a value that a record can reach: its own, or one of an element around it.
type Reach struct {
	Name, Path string
	Examples   []string // at least one
	Outer      bool
}

// Explore lists the levels in the start of a document, and the path of the one that is read when none is chosen.
func Explore(request table.Request) (levels []Level, guessed string, err error) {
	if guessed, err = guessRecord(request, nil); err != nil {
		return nil, "", err
	}
	p, err := newParser(request)
	if err != nil {
		return nil, "", err
	}
	defer p.file.Close()
	if err := p.parse(guessedElements); err != nil {
		return nil, "", err
	}
	for _, c := range candidates(p.document) {
		if c.structured || c.path == guessed {
			levels = append(levels, c.level())
		}
	}
	return levels, guessed, nil
}

func (c *candidate) level() Level {
	const mostOuter = 8
	l := Level{Path: c.path, Count: len(c.elements), repeated: map[string]bool{}}
	seen := map[*node]bool{}
	for _, record := range c.elements {
		if record.hasText() {
			l.offer(Reach{Name: record.name, Path: "."}, record)
		}
		l.gather(record, nil, Reach{})
	}
	for _, record := range c.elements {
		for inner, up := record, 1; up <= mostOuter && inner.parent.isElement() && !seen[inner.parent]; inner, up = inner.parent, up+1 {
			seen[inner.parent] = true
			l.gather(inner.parent, inner, Reach{Name: inner.parent.name, Path: strings.Repeat("../", up), Outer: true})
		}
	}
	l.Values = slices.DeleteFunc(l.Values, func(r Reach) bool {
		for path := r.Path; ; path = path[:strings.LastIndexByte(path, '/')] {
			if l.repeated[path] || !strings.Contains(path, "/") {
				return l.repeated[path]
			}
		}
	})
	return l
}

// gather offers the values in n that occur once, leaving out the branch that leads to the record.
func (l *Level) gather(n, branch *node, prefix Reach) {
	parts, counts := n.parts(), map[string]int{}
	step := func(part *node) string {
		if part.isElement() {
			return part.name
		}
		return "@" + part.name
	}
	for _, part := range parts {
		counts[step(part)]++
	}
	for _, part := range parts {
		if counts[step(part)] > 1 || branch != nil && step(part) == branch.name {
			l.repeated[prefix.Path+step(part)] = true
			continue
		}
		reach := Reach{Name: joinNames(prefix.Name, part.name), Path: prefix.Path + step(part), Outer: prefix.Outer}
		if part.hasText() || len(part.parts()) == 0 {
			l.offer(reach, part)
		}
		reach.Path += "/"
		l.gather(part, nil, reach)
	}
}

// joinNames gives CountryName for Country and Name, and country_name for country and name.
func joinNames(outer, inner string) string {
	if outer != "" && inner == strings.ToLower(inner) {
		return outer + "_" + inner
	}
	return outer + inner
}

func (l *Level) offer(reach Reach, holder *node) {
	const most = 500
	at := slices.IndexFunc(l.Values, func(r Reach) bool { return r.Path == reach.Path })
	if at < 0 && len(l.Values) < most {
		at, l.Values = len(l.Values), append(l.Values, reach)
	}
	if at >= 0 {
		l.Values[at].Examples = append(l.Values[at].Examples, strings.TrimSpace(holder.value()))
	}
}

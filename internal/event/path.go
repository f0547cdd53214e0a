package event

import (
	"strings"
	"sync"

	"millrace/internal/run/files/xmlfile"
)

// Path is a compiled XPath.
type Path struct {
	queries sync.Pool // a compiled expression keeps state, so no two goroutines share one
}

var anyEvent, _ = Parse([]byte(`<Event id="1" type="t"><a b="1">1</a></Event>`))

// CompilePath compiles an XPath 1.0 expression.
func CompilePath(text string) (*Path, error) {
	query, err := xmlfile.NewQuery(text)
	if err == nil {
		_, err = query.Texts(anyEvent.document) // some faults only show in use
	}
	if err != nil {
		return nil, err
	}
	p := &Path{}
	p.queries.New = func() any {
		query, _ := xmlfile.NewQuery(text)
		return query
	}
	return p, nil
}

// ask puts a question to a compiled query. A path that cannot be evaluated for an event gives the zero answer, and its query is dropped.
func ask[T any](p *Path, e *Event, question func(*xmlfile.Query, *xmlfile.Document) (T, error)) T {
	query := p.queries.Get().(*xmlfile.Query)
	answer, err := question(query, e.document)
	if err == nil {
		p.queries.Put(query)
	}
	return answer
}

// Matches reports whether the path selects anything in the event, or computes something true.
func (p *Path) Matches(e *Event) bool { return ask(p, e, (*xmlfile.Query).Holds) }

// Key returns the text that the path selects, without the space around it; those of several nodes are joined by ", ".
// Events in which it selects nothing share the key "".
func (p *Path) Key(e *Event) string {
	texts := ask(p, e, (*xmlfile.Query).Texts)
	for i, text := range texts {
		texts[i] = strings.TrimSpace(text)
	}
	return strings.Join(texts, ", ")
}

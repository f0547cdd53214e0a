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
		_, _, err = query.Evaluate(anyEvent.document) // some faults only show in use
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

func (p *Path) evaluate(e *Event) (texts []string, truth bool) {
	query := p.queries.Get().(*xmlfile.Query)
	texts, truth, err := query.Evaluate(e.document)
	if err == nil {
		p.queries.Put(query)
	}
	return texts, truth
}

// Matches reports whether the path selects anything in the event, or computes something true.
func (p *Path) Matches(e *Event) bool {
	_, truth := p.evaluate(e)
	return truth
}

// Key returns the text that the path selects, without the space around it; those of several nodes are joined by ", ".
// Events in which it selects nothing share the key "".
func (p *Path) Key(e *Event) string {
	texts, _ := p.evaluate(e)
	for i, text := range texts {
		texts[i] = strings.TrimSpace(text)
	}
	return strings.Join(texts, ", ")
}

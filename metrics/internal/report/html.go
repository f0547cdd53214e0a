package report

import (
	"context"
	_ "embed"
	"html/template"
	"io"
	"strings"
	"sync"

	"millrace/internal/archgraph"
	"millrace/internal/draw"
	"millrace/internal/draw/svg"
	"millrace/internal/ldl"
	"millrace/internal/measure"
	"millrace/internal/views/architecture"
)

// mostDrawnNodes is where a picture of every attribute stops being of use on a page.
const mostDrawnNodes = 4000

//go:embed page.html
var pageSource string

var page = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(pageSource)) })

type section struct {
	Title    string
	Headline []headline
	Tables   []table
	Pictures []picture
	Rules    []ldl.Line
}

type headline struct {
	measure.Measure
	Value string
}

type picture struct {
	Title  string
	SVG    template.HTML
	Detail bool // folded away, and scrolled rather than shrunk
}

// HTML writes one page that needs no other file, with the diagrams inline.
func HTML(ctx context.Context, w io.Writer, designs []Design) error {
	content := struct {
		Title      string
		Comparison []table
		Sections   []section
	}{Title: "Design measures"}
	if len(designs) == 1 {
		content.Title = designs[0].title()
	} else {
		content.Comparison = []table{comparison(designs)}
	}
	for _, d := range designs {
		s := section{Title: d.title(), Tables: d.tables()}
		for i, m := range measure.Architecture[:5] {
			s.Headline = append(s.Headline, headline{m, m.Format(d.Overall[i])})
		}
		if d.Graph != nil {
			if err := s.draw(ctx, d.Graph); err != nil {
				return err
			}
		}
		content.Sections = append(content.Sections, s)
	}
	return page().Execute(w, content)
}

func (s *section) draw(ctx context.Context, g *archgraph.Graph) error {
	s.Rules = g.Program.Lines(120)
	err := s.add(ctx, "Stores and activities", g.At(archgraph.ActivityLevel))
	for _, process := range g.Program.Processes {
		if part := archgraph.Build(g.Program.Only(process.ID)); err == nil && len(part.Nodes) <= mostDrawnNodes {
			err = s.add(ctx, "Attributes of "+process.Label, part)
		}
	}
	return err
}

func (s *section) add(ctx context.Context, title string, g *archgraph.Graph) error {
	drawn, err := architecture.Draw(ctx, g)
	if err != nil || len(g.Nodes) == 0 {
		return err
	}
	var b strings.Builder
	err = svg.Write(&b, drawn.Scene(architecture.Focus{}), draw.Light)
	s.Pictures = append(s.Pictures, picture{title, template.HTML(b.String()), g.Level != archgraph.ActivityLevel}) // svg.Write escapes all text
	return err
}

// FigureWidth is the percentage of the table that each column of figures gets. They are alike so that bars compare.
func (t table) FigureWidth() int { return 66 / max(1, len(t.Header)-t.Labels) }

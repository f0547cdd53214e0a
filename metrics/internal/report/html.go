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
	"millrace/internal/edit"
	"millrace/internal/ldl"
	"millrace/internal/measure"
	"millrace/internal/views/architecture"
	"millrace/internal/views/design"
	"millrace/model"
)

// mostDrawnNodes is where a picture of every attribute stops being of use on a page.
const mostDrawnNodes = 4000

// widestShrunk is the widest drawing whose text can still be read when it is shrunk to the page.
const widestShrunk = 1500

//go:embed page.html
var pageSource string

var page = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(pageSource)) })

type section struct {
	Title    string
	Headline []headline
	Tables   []table
	Drawings []picture
	Charts   []chart
	Advice   []Advice
	Origins  []Origin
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
	Detail bool // scrolled rather than shrunk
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
		content.Comparison = append([]table{comparison(designs)}, changeTables(designs)...)
	}
	for _, d := range designs {
		s := section{Title: d.title(), Tables: d.tables(), Charts: d.charts(), Advice: d.Advice, Origins: d.Origins}
		for i, m := range measure.Architecture[:measure.Main] {
			s.Headline = append(s.Headline, headline{m, m.Format(d.Overall[i])})
		}
		if err := s.drawProcesses(ctx, d.Scenario); err != nil {
			return err
		}
		if err := s.draw(ctx, d.Graph); err != nil {
			return err
		}
		content.Sections = append(content.Sections, s)
	}
	return page().Execute(w, content)
}

func (s *section) drawProcesses(ctx context.Context, scenario *model.Scenario) error {
	if scenario == nil {
		return nil
	}
	for _, process := range edit.Get(scenario, "processes").Entries() {
		scene, err := design.Picture(ctx, scenario, process.Key, design.Marks{})
		if err != nil {
			return err
		}
		if len(scene.Items()) == 0 {
			continue
		}
		drawing, err := inline(scene)
		if err != nil {
			return err
		}
		s.Drawings = append(s.Drawings, picture{edit.Label(process.Key, process.Value), drawing, scene.Bounds().W > widestShrunk})
	}
	return nil
}

func inline(scene *draw.Scene) (template.HTML, error) {
	var b strings.Builder
	err := svg.Write(&b, scene, draw.Light)
	return template.HTML(b.String()), err // svg.Write escapes all text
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
	drawing, err := inline(drawn.Scene(architecture.Focus{}))
	s.Pictures = append(s.Pictures, picture{title, drawing, g.Level != archgraph.ActivityLevel})
	return err
}

// FigureWidth is the percentage of the table that each column of figures gets. They are alike so that bars compare.
func (t table) FigureWidth() int { return 66 / max(1, len(t.Header)-t.Labels) }

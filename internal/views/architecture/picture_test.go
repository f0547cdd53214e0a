package architecture

import (
	"os"
	"slices"
	"testing"

	"millrace/assets"
	"millrace/internal/archgraph"
	"millrace/internal/compile"
	"millrace/internal/draw"
	"millrace/internal/draw/layout"
	"millrace/ldlgen"
	"millrace/model"
)

func TestMain(m *testing.M) {
	layout.ServeIfChild()
	os.Exit(m.Run())
}

func sales(t *testing.T, level archgraph.Level) *Picture {
	t.Helper()
	path, err := assets.WriteExample("sales", t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	scenario, err := model.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	picture, err := Draw(t.Context(), archgraph.Build(ldlgen.Rules(compile.Scenario(t.Context(), scenario, compile.Options{}).Plan)).At(level))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func TestNothingCoversAnythingElse(t *testing.T) {
	for level := range archgraph.AttributeLevel + 1 {
		p := sales(t, level)
		for i, m := range p.modules {
			if slices.ContainsFunc(p.modules[:i], func(other *module) bool { return other.frame.Overlaps(m.frame) }) {
				t.Errorf("at the %s level %s lies on another module", level, p.Graph.Module(m.node).ID)
			}
			for j, shape := range m.parts {
				if !m.frame.Contains(shape.rect.Center()) || slices.ContainsFunc(m.parts[:j], func(other *part) bool { return other.rect.Overlaps(shape.rect) }) {
					t.Errorf("at the %s level %s of %s is misplaced", level, shape.Label, p.Graph.Module(m.node).ID)
				}
			}
			for _, w := range p.wires {
				own := p.Graph.Nodes[w.from].Module == int32(i) || p.Graph.Nodes[w.to].Module == int32(i)
				if !own && slices.ContainsFunc(w.points, m.frame.Grow(-1).Contains) {
					t.Errorf("at the %s level a wire runs through %s", level, p.Graph.Module(m.node).ID)
				}
			}
		}
	}
}

func TestAColumnLightsWhatItIsMadeFromAndGoesInto(t *testing.T) {
	p := sales(t, archgraph.AttributeLevel)
	scene := p.Scene(Focus{Module: "fact_sales", Nodes: p.Column("fact_sales", "AMOUNT")})
	var lit []string
	for _, item := range scene.Items() {
		node, ok := p.NodeAt(item.ID)
		if !ok || item.Dim || !p.IsColumn(node) || !p.Graph.Module(node).IsStore() {
			continue
		}
		if lit = append(lit, p.Graph.Module(node).ID+"."+p.Graph.Nodes[node].Label); scene.Hit(item.Rect.Center(), 1) != item.ID {
			t.Errorf("a click misses %s", lit[len(lit)-1])
		}
	}
	want := []string{"order_lines.quantity", "order_lines.discount", "products.price", "fact_sales.amount", "category_sales.revenue"}
	if !slices.Equal(lit, want) || p.Bounds("nobody") != (draw.Rect{}) {
		t.Errorf("lit %q, want %q", lit, want)
	}
}

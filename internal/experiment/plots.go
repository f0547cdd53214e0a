package experiment

import (
	_ "embed"
	"fmt"
	"html"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"
)

//go:embed page.html
var pageText string

var page = template.Must(template.New("page").Funcs(template.FuncMap{"class": classOf}).Parse(pageText))

func classOf(v Verdict) string { return strings.Fields(string(v))[0] }

type plot struct {
	Key, Title string
	Picture    template.HTML
}

type legendEntry struct {
	Shade int
	Name  string
}

func (r *Result) writeHTML(w io.Writer) error {
	var plots []plot
	for _, f := range r.families() {
		plots = append(plots, plot{f.key, f.title, r.familyPlot(f)})
	}
	var legend []legendEntry
	for i, size := range r.Sizes {
		legend = append(legend, legendEntry{r.shade(i), sizeName(size)})
	}
	return page.Execute(w, struct {
		*Result
		Setting, Rule, Largest string
		Forest                 template.HTML
		Plots                  []plot
		Legend                 []legendEntry
		Sections               []section
	}{r, r.setting(), rule, sizeName(r.largest()), r.forestPlot(), plots, legend, []section{r.correlations(), r.throughputs()}})
}

// shade is the colour of the i-th size. The largest always has the first.
func (r *Result) shade(i int) int { return (len(r.Sizes) - 1 - i) % 4 }

// picture is an SVG drawing whose colours come from the page.
type picture struct{ strings.Builder }

func newPicture(width, height float64, label string) *picture {
	p := &picture{}
	p.add(`<svg viewBox="0 0 %g %g" role="img" aria-label="%s">`, width, height, html.EscapeString(label))
	return p
}

func (p *picture) add(format string, args ...any) { fmt.Fprintf(&p.Builder, format, args...) }

func (p *picture) line(class string, x1, y1, x2, y2 float64) {
	p.add(`<path class="%s" d="M%.1f %.1fL%.1f %.1f"/>`, class, x1, y1, x2, y2)
}

func (p *picture) text(class string, x, y float64, text string) {
	p.add(`<text class="%s" x="%.1f" y="%.1f">%s</text>`, class, x, y, html.EscapeString(text))
}

func (p *picture) dot(class string, x, y, radius float64, tip string) {
	p.add(`<circle class="dot %s" cx="%.1f" cy="%.1f" r="%g"><title>%s</title></circle>`, class, x, y, radius, html.EscapeString(tip))
}

func (p *picture) done() template.HTML { return template.HTML(p.String() + "</svg>") }

// roundStep is the first of 1, 2, 5, 10... times a power of ten that is no less than least.
func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	steps := []float64{1, 2, 5, 10, 20}
	return power * steps[slices.IndexFunc(steps, func(step float64) bool { return step*power >= least })]
}

// familyPlot draws throughput against nodes or actions. All families share one scale, so that they can be compared.
func (r *Result) familyPlot(f family) template.HTML {
	const left, right, top, bottom = 40, 318, 10, 170
	highest := 0.0
	for _, s := range r.Samples {
		highest = max(highest, s.throughput(slices.Min(s.Seconds)))
	}
	step, series := roundStep(highest/5), r.series(f.key, r.largest())
	ticks := math.Ceil(highest / step)
	first, last := series[0].Count, series[len(series)-1].Count
	x := func(count int) float64 {
		return left + 10 + (right-left-20)*float64(count-first)/float64(max(last-first, 1))
	}
	y := func(throughput float64) float64 { return bottom - (bottom-top)*throughput/(ticks*step) }
	p := newPicture(330, 208, "Throughput by "+f.title)
	for tick := 0.0; tick <= ticks; tick++ {
		p.line("grid", left, y(tick*step), right, y(tick*step))
		p.text("end", left-6, y(tick*step)+4, fmt.Sprintf("%.4g", tick*step))
	}
	for _, s := range series {
		p.text("middle", x(s.Count), bottom+16, fmt.Sprint(s.Count))
	}
	unit := "neutral nodes"
	if f.node == nil {
		unit = "actions"
	}
	p.text("middle", (left+right)/2, bottom+33, unit)
	for i, size := range r.Sizes {
		shade, series := fmt.Sprint("shade", r.shade(i)), r.series(f.key, size)
		for n, s := range series {
			if n > 0 {
				p.line("trend "+shade, x(series[n-1].Count), y(series[n-1].Throughput), x(s.Count), y(s.Throughput))
			}
			p.line("range "+shade, x(s.Count), y(s.throughput(slices.Min(s.Seconds))), x(s.Count), y(s.throughput(slices.Max(s.Seconds))))
			p.dot(shade, x(s.Count), y(s.Throughput), 2.8, fmt.Sprintf("%s on %s: %s KB/ms", s.Graph, sizeName(size), figure(s.Throughput)))
		}
	}
	return p.done()
}

// forestPlot draws each claim's ratio and interval on a logarithmic scale, over the range that it claims.
func (r *Result) forestPlot() template.HTML {
	const left, right, rowHeight, top = 350.0, 800.0, 30.0, 10.0
	var ids []string
	var claims []Claim
	low, high := -1.0, 1.0
	for _, h := range r.Hypotheses {
		for _, c := range h.Claims {
			if c.Ratio != nil {
				ids, claims = append(ids, h.ID), append(claims, c)
				low, high = min(low, math.Floor(math.Log2(c.Ratio.Low))), max(high, math.Ceil(math.Log2(c.Ratio.High)))
			}
		}
	}
	if len(claims) == 0 {
		return ""
	}
	x := func(ratio float64) float64 { return left + (right-left)*(math.Log2(ratio)-low)/(high-low) }
	bottom := top + rowHeight*float64(len(claims))
	p := newPicture(1060, bottom+26, "The ratio of throughputs in each claim")
	for power := low; power <= high; power++ {
		at, class, label := x(math.Exp2(power)), "grid", fmt.Sprintf("×%g", math.Exp2(power))
		if power < 0 {
			label = fmt.Sprintf("1/%g", math.Exp2(-power))
		} else if power == 0 {
			class, label = "axis", "same"
		}
		p.line(class, at, top, at, bottom)
		p.text("middle", at, bottom+18, label)
	}
	for i, c := range claims {
		y, class, edge := top+rowHeight*(float64(i)+0.5), classOf(c.Verdict), left
		if c.Above {
			edge = right
		}
		p.line("claimed", edge, y, x(c.Limit), y)
		if i == 0 || ids[i] != ids[i-1] {
			p.text("label bold", 0, y+4, ids[i])
		}
		p.text("label", 32, y+4, c.About)
		p.line("trend "+class, x(c.Ratio.Low), y, x(c.Ratio.High), y)
		p.dot(class, x(c.Ratio.Value), y, 4.5, "claimed: "+c.needs())
		p.text("label end", 950, y+4, c.Ratio.String())
		p.text("label bold tinted "+class, 968, y+4, string(c.Verdict))
	}
	return p.done()
}

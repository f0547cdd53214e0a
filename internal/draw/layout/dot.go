package layout

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"millrace/internal/draw"
)

const (
	pointsPerInch = 72
	// Room for a label is kept by filler in 10-point Courier, whose letters have this size.
	labelLetter, labelLine = 6, 12
)

// dotSource holds only numbers of our own: no text of the user's reaches Graphviz.
func dotSource(g Graph) []byte {
	nodeGap, rankGap := g.gaps()
	direction := "LR"
	if g.Down {
		direction = "TB"
	}
	dot := fmt.Appendf(nil, "digraph{rankdir=%s;nodesep=%.3f;ranksep=%.3f;node[fixedsize=true,label=\" \"];edge[dir=none,fontname=Courier,fontsize=10];\n",
		direction, nodeGap/pointsPerInch, rankGap/pointsPerInch)
	groups := map[int][]byte{}
	for i, n := range g.Nodes {
		shape := "box"
		if n.Round {
			shape = "ellipse"
		}
		dot = fmt.Appendf(dot, "n%d[shape=%s,width=%.3f,height=%.3f];\n", i, shape, n.W/pointsPerInch, n.H/pointsPerInch)
		if n.Group > 0 {
			groups[n.Group] = fmt.Appendf(groups[n.Group], "n%d;", i)
		}
	}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		dot = fmt.Appendf(dot, "subgraph cluster%d{margin=28;%s}\n", group, groups[group])
	}
	for i, e := range g.Edges {
		dot = fmt.Appendf(dot, "n%d->n%d[id=%d,weight=%d,constraint=%t", e.From, e.To, i, max(1, e.Weight), !e.Loose)
		if e.LabelW > 0 {
			line := strings.Repeat("x", int(e.LabelW/labelLetter)+1) + `\n`
			dot = fmt.Appendf(dot, `,label="%s"`, strings.Repeat(line, max(1, int(e.LabelH/labelLine+0.7))))
		}
		dot = append(dot, "];\n"...)
	}
	return append(dot, '}')
}

func readAnswer(answer []byte, g Graph) (Result, error) {
	var parsed struct {
		BB      string
		Objects []struct{ Name, Pos string }
		Edges   []struct{ ID, Pos, Lp string }
	}
	if err := json.Unmarshal(answer, &parsed); err != nil {
		return Result{}, err
	}
	result := Result{Nodes: make([]draw.Rect, len(g.Nodes))}
	placed := 0
	for _, o := range parsed.Objects {
		i, err := strconv.Atoi(strings.TrimPrefix(o.Name, "n"))
		if at := readPoints(o.Pos); err == nil && i < len(g.Nodes) && len(at) == 1 {
			result.Nodes[i] = draw.Around(at[0], g.Nodes[i].W, g.Nodes[i].H)
			placed++
		}
	}
	if placed != len(g.Nodes) || parsed.BB == "0,0,0,0" {
		return Result{}, errors.New("some nodes were not placed")
	}
	result.joinDirectly(g)
	for _, e := range parsed.Edges {
		i, err := strconv.Atoi(e.ID)
		line := draw.Bezier(readPoints(e.Pos)...)
		if err != nil || i >= len(g.Edges) || len(line) < 2 {
			continue
		}
		result.Edges[i], result.Labels[i] = line, draw.Along(line, 0.5)
		if at := readPoints(e.Lp); len(at) == 1 {
			result.Labels[i] = at[0]
		}
	}
	return result, nil
}

// readPoints reads "x,y x,y ..." and turns it over, since Graphviz's y grows upwards.
func readPoints(text string) []draw.Point {
	var points []draw.Point
	for pair := range strings.FieldsSeq(text) {
		xs, ys, _ := strings.Cut(pair, ",")
		x, errX := strconv.ParseFloat(xs, 64)
		y, errY := strconv.ParseFloat(ys, 64)
		if errX == nil && errY == nil {
			points = append(points, draw.Pt(x, -y))
		}
	}
	return points
}

package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"millrace/internal/compile"
	"millrace/internal/lineage"
	"millrace/metrics"
	"millrace/model"
)

const (
	questionTasks   = 1_000
	diamonds        = 40
	slowestMeasures = 250 // ms
	slowestAnswer   = 20
)

// questions times the measures, lineage and impact within this process, on designs that are already compiled.
func questions(s *setup) (broken []string, err error) {
	file, err := writeDrawing(s.dir, questionTasks, editColumns)
	if err != nil {
		return nil, err
	}
	chains, err := model.Open(file)
	if err != nil {
		return nil, err
	}
	fmt.Println("\n| Questions, ms | Graph and all measures | Lineage graph, made once | One lineage | One impact |\n|---|--:|--:|--:|--:|")
	for _, design := range []struct {
		name           string
		scenario       *model.Scenario
		target, source string
	}{
		{"1,000 tasks of 50 columns, in 100 chains", chains, "target0.total", "source0.c1"},
		{"1,000 tasks of 50 columns, in one chain", oneChain(questionTasks-2, "tNEXT: {kind: derive, from: tLAST, set: {c0: c0 + c1}}"), "target.c0", "source.c1"},
		{"A chain of 40 diamonds", oneChain(diamonds, "aNEXT: {kind: filter, from: tLAST, where: c1 > NEXT}",
			"bNEXT: {kind: derive, from: aNEXT, set: {c0: c0 + c1}}", "cNEXT: {kind: derive, from: aNEXT.rejected, set: {c1: c0 - c1}}",
			"tNEXT: {kind: union, from: [bNEXT, cNEXT]}"), "target.c0", "source.c1"},
	} {
		result := compile.Scenario(context.Background(), design.scenario, compile.Options{})
		if result.Errors() > 0 {
			return nil, fmt.Errorf("%s: %s", design.name, result.Diagnostics[0].Message)
		}
		var graph *lineage.Graph
		var trace *lineage.Trace
		var impact *lineage.Impact
		var traceErr error
		measures := s.timed(func() { metrics.Of(result.Plan) })
		making := s.timed(func() { graph = lineage.Of(design.scenario, result.Plan, compile.Options{}) })
		tracing := s.timed(func() { trace, traceErr = graph.Trace(design.target) })
		dropping := s.timed(func() { impact, err = graph.Impact(context.Background(), lineage.Change{Of: design.source}) })
		if err := errors.Join(err, traceErr); err != nil {
			return nil, err
		}
		if len(trace.Sources) == 0 || len(impact.Affected) == 0 {
			return nil, fmt.Errorf("%s gave an empty answer", design.name)
		}
		fmt.Printf("| %s | %.0f | %.1f | %.1f | %.1f |\n", design.name, measures, making, tracing, dropping)
		if measures > slowestMeasures || max(tracing, dropping) > slowestAnswer {
			broken = append(broken, design.name)
		}
	}
	slow, err := besideSqlglot(s)
	return append(broken, slow...), err
}

// timed returns the median time of some work, in ms.
func (s *setup) timed(work func()) float64 {
	costs := make([]cost, s.repeats)
	for i := range costs {
		runtime.GC()
		start := time.Now()
		work()
		costs[i].wall = time.Since(start).Seconds()
	}
	return 1000 * median(costs).wall
}

// oneChain repeats some tasks between an input and an output. LAST and NEXT stand for the numbers of two links.
func oneChain(links int, tasks ...string) *model.Scenario {
	columns := make([]string, editColumns)
	for i := range columns {
		columns[i] = fmt.Sprintf("c%d: int", i)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "millrace: 1\nstores:\n  source: {columns: {%s}, rows: []}\n  target: {file: target.csv}\n", strings.Join(columns, ", "))
	text.WriteString("processes:\n  load:\n    tasks:\n      t0: {kind: input, store: source}\n")
	for link := range links {
		for _, task := range tasks {
			fmt.Fprintf(&text, "      %s\n", strings.NewReplacer("LAST", fmt.Sprint(link), "NEXT", fmt.Sprint(link+1)).Replace(task))
		}
	}
	fmt.Fprintf(&text, "      write: {kind: output, from: t%d, store: target, mode: replace}\n", links)
	return model.Parse("chain.etl.yaml", []byte(text.String()))
}

package rename

import (
	"slices"
	"strings"
	"testing"

	"millrace/internal/compile"
	"millrace/internal/edit"
	"millrace/internal/expr"
	"millrace/internal/lineage"
	"millrace/ldlgen"
	"millrace/model"
)

var judged = model.Parse("s.etl.yaml", []byte(`millrace: 1
stores:
  order: {event: true, columns: {who: text, n: {type: int, path: Points}}}
  log: {file: log.csv}
  alerts: {file: alerts.csv, columns: {who: text}}
processes:
  p:
    tasks:
      take: {kind: input, store: order}
      twice: {kind: derive, from: take, set: {m: n * 2}}
      save: {kind: output, from: twice, store: log}
  q:
    tasks:
      again: {kind: input, store: order}
      alert: {kind: output, from: again, store: alerts}
events:
  etlets:
    rate: {process: p, triggers: [{event: CHANGED}]}
    warn: {process: q, triggers: [{evaluator: high}]}
  evaluators:
    high: {after: rate, over: twice, result: "m > 10 + n"}
`))

func TestAnEvaluatorFollowsItsColumnsAndItsTask(t *testing.T) {
	high := func(s *model.Scenario, key string) string {
		return edit.Get(s, "events", "evaluators", "high", key).Text()
	}
	for _, c := range [][3]string{{"twice", "m", "k > 10 + n"}, {"twice", "n", "m > 10 + k"}, {"order", "n", "m > 10 + k"}, {"take", "who", "m > 10 + n"}} {
		if result, err := Column(t.Context(), judged, compile.Options{}, c[0], c[1], "k"); err != nil || high(result.Scenario, "result") != c[2] {
			t.Errorf("renaming %s.%s changes %v, with the error %v; want %s", c[0], c[1], result.Changed, err, c[2])
		}
	}
	if over := high(edit.DeleteTasks(judged, "p", "twice"), "over"); over != "take" {
		t.Errorf("without its task it is over %q", over)
	}
	if over := high(edit.DeleteProcess(judged, "p"), "over"); over != "" {
		t.Errorf("without its process it is over %q", over)
	}
}

func TestAnEvaluatorInLineageAndRules(t *testing.T) {
	p := compile.Scenario(t.Context(), judged, compile.Options{}).Plan
	graph := lineage.Of(judged, p, compile.Options{})
	trace, err := graph.Trace("alerts.who")
	if err != nil {
		t.Fatal(err)
	}
	var sources []string
	for _, source := range trace.Sources {
		sources = append(sources, source.ID()+" "+source.How.String())
	}
	if got := strings.Join(sources, ", "); got != "order.who feeds, order.n decides" {
		t.Errorf("an alert comes from %s", got)
	}
	for change, want := range map[lineage.Change]bool{
		{Kind: lineage.Drop, Of: "twice.m"}: true, {Kind: lineage.Drop, Of: "order.n"}: true, {Kind: lineage.Drop, Of: "twice"}: true, {Kind: lineage.Drop, Of: "order.who"}: false,
		{Kind: lineage.Retype, Of: "twice.m", Type: expr.DateType}: true, {Kind: lineage.Retype, Of: "twice.m", Type: expr.FloatType}: false,
	} {
		impact, err := graph.Impact(t.Context(), change)
		if err != nil || slices.ContainsFunc(impact.Affected, func(e lineage.Effect) bool { return e.Owner == "events/high" && e.Direct }) != want {
			t.Errorf("%+v: %+v, %v", change, impact, err)
		}
	}
	rules := ldlgen.Rules(p).Only("p").Rules
	if head := rules[len(rules)-1].Head.Schema; head.Module.ID != "events/high" || !slices.Equal(head.Columns, []string{"result"}) {
		t.Errorf("the last rule of the process is for %s%v", head.ID(), head.Columns)
	}
}

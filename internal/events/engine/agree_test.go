package engine

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"millrace/internal/eval"
	"millrace/internal/event"
	"millrace/internal/plan"
	"millrace/internal/run/db/dbtest"
)

// allModes has every output mode, several writers of one table, a second database and a failure that triggers.
const allModes = `
stores:` + orders + `
  ratings: {AT(ratings), key: [k], columns: {k: text, rating: int}}
  history: {AT(history), key: [k], columns: {sk: int, k: text, n: int, since: date, until: date}}
  latest: {AT(latest), columns: {k: text, rating: int}}
  log: {AT(log), columns: {serial: int, k: text, total: int}}
  sorry: {connection: other, table: sorry, columns: {k: text}}
processes:` + rating + `
  reset:
    tasks:
      take2: {kind: input, store: order}
      zero: {kind: derive, from: take2, set: {rating: "100 / n"}}
      whole: {kind: derive, from: zero, set: {rating: "CAST(round(rating) AS int)"}}
      save2: {kind: output, from: whole, store: ratings, mode: update}
  forget:
    tasks:
      take3: {kind: input, store: order}
      save3: {kind: output, from: take3, store: ratings, mode: delete}
  track:
    tasks:
      take4: {kind: input, store: order}
      save4: {kind: output, from: take4, store: history, mode: scd2, history: {surrogate: sk, effective: day, from: since, to: until}}
  note:
    tasks:
      take5: {kind: input, store: order}
      all: {kind: input, store: ratings}
      mine: {kind: join, from: all, with: take5, match: {k: k}, type: semi}
      save5: {kind: output, from: mine, store: latest, mode: replace}
      sum: {kind: aggregate, from: all, set: {total: "CAST(sum(rating) AS int)"}}
      both: {kind: join, from: take5, with: sum, type: cross}
      count: {kind: sequence, from: both, column: serial, order: [k], after: log.serial}
      save6: {kind: output, from: count, store: log}
  regret:
    tasks:
      take7: {kind: input, store: who}
      save7: {kind: output, from: take7, store: sorry}
events:
  etlets:
    rate: {process: rate, serialize: //O/@k, triggers: [{event: rate}]}
    reset: {process: reset, triggers: [{event: reset}]}
    forget: {process: forget, triggers: [{event: forget}]}
    track: {process: track, triggers: [{event: track}, {after: reset, outcome: success}]}
    note: {process: note, triggers: [{evaluator: third, result: 0}, {after: forget, outcome: complete}]}
    regret: {process: regret, triggers: [{after: rate, outcome: failure}, {after: reset, outcome: failure}, {after: track, outcome: failure}]}
  evaluators:
    third: {after: rate, over: calc, result: "rating % 3"}
`

func allModesAt(dw, place string) string {
	text := regexp.MustCompile(`AT\((\w+)\)`).ReplaceAllString(allModes, place)
	return "connections:\n  other: {driver: duckdb, path: other.duckdb}\n  dw: " + dw +
		strings.Replace(text, "stores:", "stores:\n  who: {event: true, record: //O, columns: {k: {type: text, path: \"@k\"}}}", 1)
}

// oneByOne is the plain evaluator's world: the event at hand, and the tables as the steps so far have left them.
type oneByOne struct {
	eval.World
	event  *event.Event
	tables map[string][]plan.Row
}

func (w *oneByOne) Read(_ context.Context, store *plan.Store, columns []int) (records []plan.Record, err error) {
	if store.Event {
		reader, err := event.NewReader(store)
		return reader.Records(w.event, columns), err
	}
	for _, row := range w.tables[store.ID] {
		records = append(records, plan.Record{Values: plan.Pick(row, columns)})
	}
	return records, nil
}

// follow runs an event's flow, and returns its steps as "etlet reason".
func (w *oneByOne) follow(r *rig, rules *event.Rules, e *event.Event) (steps []string) {
	w.event = e
	var started []*plan.ETLet
	for queue := slices.Clone(rules.Started(e)); len(queue) > 0; queue = queue[1:] {
		etlet := queue[0]
		if slices.Contains(started, etlet) {
			continue
		}
		started = append(started, etlet)
		result, err := eval.Run(r.Context(), &plan.Plan{Stores: r.plan.Stores, Processes: []*plan.Process{etlet.Process}}, w)
		r.must(err)
		outcome, reason, results := plan.Success, "", event.Results{}
		if result.Abort != nil {
			outcome, reason = plan.Failure, result.Abort.Error()
		}
		for id, table := range result.Targets {
			w.tables[id] = table.Rows
		}
		for _, evaluator := range r.plan.Events.EvaluatorsOf(etlet) {
			keys, _ := w.Read(r.Context(), r.plan.Store("who"), []int{0})
			for _, row := range w.tables["ratings"] { // the rows that it judges are the ones just written
				if outcome == plan.Success && slices.ContainsFunc(keys, func(k plan.Record) bool { return k.Values[0] == row[0] }) {
					judged := make(plan.Row, len(evaluator.Over.Op.Schema()))
					judged[evaluator.Over.Op.Schema().Index("rating")] = row[1]
					results[evaluator] = append(results[evaluator], evaluator.Result.Eval(judged))
				}
			}
		}
		steps, queue = append(steps, etlet.ID+" "+reason), append(queue, rules.Following(e, etlet, outcome, results)...)
	}
	return steps
}

func randomEvents(r *rig, random *rand.Rand, count int) (all []Delivery) {
	for i := range count {
		if i > 0 && random.IntN(10) == 0 {
			all = append(all, r.deliver(string(all[random.IntN(i)].Event.Raw)))
			continue
		}
		text := fmt.Sprintf(`<E id="%d" type=%q>`, i, []string{"rate", "rate", "rate", "reset", "forget", "track", "idle"}[random.IntN(7)])
		for range []int{0, 1, 1, 1, 1, 2, 3}[random.IntN(7)] {
			k, n := fmt.Sprintf(`k="k%d"`, random.IntN(12)), fmt.Sprint(random.IntN(6))
			switch random.IntN(25) {
			case 0:
				k = ""
			case 1:
				n = "many"
			}
			text += fmt.Sprintf(`<O %s n=%q day=%q/>`, k, n, time.Date(2024, 1, i-random.IntN(9), 0, 0, 0, 0, time.UTC).Format(time.DateOnly))
		}
		all = append(all, r.deliver(text+"</E>"))
	}
	return all
}

func agree(t *testing.T, scenario string, seed uint64, count int) {
	r, random := newRig(t, scenario).start(), rand.New(rand.NewPCG(seed, 8))
	all := randomEvents(r, random, count)
	for next := 0; next < len(all); {
		size := min(1+random.IntN(count/4), len(all)-next)
		if random.IntN(3) == 0 { // stopped part-way, and delivered again from further back
			r.submit(all[next : next+size]...)
			r.await(all[next])
			r.start()
			next -= random.IntN(next/4 + 1)
			continue
		}
		r.send(all[next : next+size]...)
		next += size
	}
	rules, err := event.NewRules(r.plan.Events)
	r.must(err)
	world, stories := &oneByOne{tables: map[string][]plan.Row{}}, map[string][]string{}
	for _, d := range all {
		want, seen := stories[d.Event.ID]
		if !seen {
			want = world.follow(r, rules, d.Event)
			stories[d.Event.ID] = want
		}
		var got []string
		for _, step := range r.await(d).Steps {
			got = append(got, step.ETLet.ID+" "+step.Reason)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%s\ngave %q\nwant %q", d.Event.Raw, got, want)
		}
	}
	for id, rows := range world.tables {
		got, want := r.rows(id), lines(rows)
		if r.plan.Store(id).File == nil || id == "latest" {
			slices.Sort(got)
			slices.Sort(want)
		}
		if !slices.Equal(got, want) || len(want) == 0 && id != "latest" {
			t.Errorf("%s has\n%q, want\n%q", id, got, want)
		}
	}
}

func TestAgreesWithThePlainEvaluator(t *testing.T) {
	const inTable = "connection: dw, table: $1"
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("duckdb ", seed), func(t *testing.T) { agree(t, allModesAt(duck, inTable), seed, 400) })
	}
	t.Run("files", func(t *testing.T) {
		// Here track has a lane of its own, so only a key keeps its events in order.
		agree(t, strings.Replace(allModesAt(duck, "file: out/${1}.csv"), "process: track,", "process: track, serialize: /E/@all,", 1), 4, 100)
	})
	t.Run("two databases in a lane", func(t *testing.T) {
		agree(t, strings.Replace(allModesAt(duck, inTable), "connection: dw, table: log", "connection: other, table: log", 1), 5, 300)
	})
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		agree(t, allModesAt(connection(d.Connection), inTable), 6, 120)
	})
}

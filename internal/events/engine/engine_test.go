package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/run/db/dbtest"
)

func ratingsIn(dw string) string {
	return "connections:\n  dw: " + dw + "\nstores:" + orders + `
  ratings: {connection: dw, table: ratings, key: [k], columns: {k: text, rating: int}}
processes:` + rating + `
events:
  etlets:
    rate: {process: rate, serialize: //O/@k, triggers: [{event: rate}]}
  evaluators:
    high: {after: rate, over: calc, result: "rating > 10", answer: [{result: true, publish: alerts}]}
`
}

// batch runs a process of its own, as another program would.
func (r *rig) batch(dw, steps string) {
	r.Helper()
	r.must(run.Run(r.Context(), r.compile("connections:\n  dw: "+dw+"\n"+steps), run.Options{}).Err)
}

func (r *rig) sql(dw, sql string) {
	r.Helper()
	const idle = "stores:\n  none: {rows: [[1]], columns: {n: int}}\n  out: {file: out.csv}\nprocesses:\n  p: {tasks: {i: {kind: input, store: none}, o: {kind: output, from: i, store: out}}}\n"
	r.batch(dw, idle+fmt.Sprintf("control:\n  a: {kind: start, next: b}\n  b: {kind: sql, connection: dw, sql: %q, next: c}\n  c: {kind: run, process: p, next: d}\n  d: {kind: end}\n", sql))
}

func TestARefusedRowFailsItsEventAlone(t *testing.T) {
	test := func(t *testing.T, dw string) {
		r := newRig(t, ratingsIn(dw))
		r.sql(dw, "CREATE TABLE ratings (k varchar(9) PRIMARY KEY, rating integer CHECK (rating >= 0))")
		// The next event would mend the negative rating, were the two folded into one write.
		negative := r.order("3", "rate", "a", -5)
		all := []Delivery{r.order("1", "rate", "a", 1), r.order("2", "rate", "b", 4), negative, r.order("4", "rate", "a", 7), r.order("5", "rate", "b", 1)}
		r.start().send(all...)
		r.expect("ratings", "a 9", "b 9")
		for _, d := range all {
			if failed := r.await(d).Failed(); (failed != nil) != (d == negative) || failed != nil && !strings.HasPrefix(failed.Reason, "task save: ") {
				t.Errorf("event %s: %+v", d.Event.ID, failed)
			}
		}
		r.start().send(r.order("3", "rate", "a", -5))
		r.expect("ratings", "a 9", "b 9")
		negative.Key, negative.Retry = r.await(negative).Key, true
		r.send(negative, negative)
		r.start().send(negative)
		r.expect("ratings", "a 13", "b 9")
	}
	t.Run("duckdb", func(t *testing.T) { test(t, duck) })
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) { test(t, connection(d.Connection)) })
}

func TestAValueTooBigForItsColumnFailsItsEvent(t *testing.T) {
	test := func(t *testing.T, dw string) {
		r := newRig(t, ratingsIn(dw))
		r.sql(dw, "CREATE TABLE ratings (k text, rating smallint)")
		big := r.order("", "rate", "a", 40000)
		r.start().send(big, r.order("", "rate", "a", -79999))
		r.send(r.order("", "rate", "a", 3))
		if failed := r.await(big).Failed(); failed == nil || !strings.Contains(failed.Reason, `"40000" does not fit`) {
			t.Errorf("%+v", failed)
		}
		r.expect("ratings", "a 3")
	}
	t.Run("duckdb", func(t *testing.T) { test(t, duck) })
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) { test(t, connection(d.Connection)) }, plan.Postgres, plan.MySQL)
}

func TestAnswersAreOwedAgainOnlyToARedelivery(t *testing.T) {
	r := newRig(t, ratingsIn(duck)).start()
	first, low, repeat := r.order("1", "rate", "a", 11), r.order("2", "rate", "b", 1), r.order("1", "rate", "a", 11)
	for range 2 {
		r.start().send(first, low, repeat)
		owed := r.await(first).Answers()
		if len(owed) != 1 || fmt.Sprint(owed[0].Row) != "[a 11 2024-01-01 11]" || r.await(low).Answers() != nil || r.await(repeat).Answers() != nil {
			t.Errorf("%+v", owed)
		}
	}
}

func TestCachesNoticeOtherPrograms(t *testing.T) {
	for _, dw := range []string{duck, "{driver: sqlite, path: out/dw.sqlite}"} {
		r := newRig(t, ratingsIn(dw)).start()
		r.send(r.order("", "rate", "a", 1))
		r.sql(dw, "UPDATE ratings SET rating = 50") // waits until the idle lane lets go
		r.send(r.order("", "rate", "a", 1))
		r.expect("ratings", "a 101")
	}
}

func TestTwoNamesForOneTable(t *testing.T) {
	scenario := strings.Replace(ratingsIn(duck), "store: ratings, match", "store: again, match", 1)
	r := newRig(t, strings.Replace(scenario, "stores:", "stores:\n  again: {connection: dw, query: SELECT * FROM ratings, columns: {k: text, rating: int}}", 1))
	r.sql(duck, "CREATE TABLE ratings (k text, rating bigint)")
	r.start().send(r.order("", "rate", "a", 1), r.order("", "rate", "a", 2), r.order("", "rate", "a", 3))
	r.expect("ratings", "a 11")
}

// twoLanes rates in one database. An event of type check must first pass a reference file and another database.
const twoLanes = `connections:
  dw: ` + duck + `
  other: {driver: duckdb, path: other.duckdb}
stores:` + orders + `
  ratings: {connection: dw, table: ratings, key: [k], columns: {k: text, rating: int}}
  known: {file: known.csv, columns: {k: text}}
  checked: {connection: other, table: checked, columns: {k: text}}
processes:` + rating + `
  check:
    tasks:
      take2: {kind: input, store: order}
      find: {kind: lookup, from: take2, store: known, match: {k: k}}
      keep: {kind: output, from: find, store: checked}
events:
  etlets:
    rate: {process: rate, serialize: //O/@k, scope: SCOPE, triggers: [{event: rate}, {event: first}, {after: check, outcome: success, selector: "/E[@type='check']"}]}
    check: {process: check, triggers: [{event: check}, {after: rate, outcome: success, selector: "/E[@type='first']"}]}
`

func TestAnAbsentStoreHoldsUpOnlyTheKeysThatWaitForIt(t *testing.T) {
	for _, c := range []struct {
		scope, first string
		held         bool
	}{{"etlet", "check", true}, {"etlet", "first", false}, {"flow", "first", true}} {
		r := newRig(t, strings.Replace(twoLanes, "SCOPE", c.scope, 1)).start()
		stuck, same, other := r.order("", c.first, "a", 1), r.order("", "rate", "a", 5), r.order("", "rate", "b", 3)
		r.submit(stuck, same, other)
		if cause := <-r.waits; !strings.Contains(cause.Error(), "known.csv") {
			t.Error(cause)
		}
		r.await(other)
		if _, done := r.result(same); done == c.held {
			t.Errorf("%+v: the later event of the key has ended: %v", c, done)
		}
		r.put("known.csv", "k\na\n")
		r.send()
		r.expect("ratings", "a 7", "b 3")
		r.expect("checked", "a")
		if len(r.engine.lastTurn) > 0 {
			t.Errorf("turns are left: %v", r.engine.lastTurn)
		}
	}
}

func TestTheSecondDatabaseCatchesUpAfterAKillBetweenTheCommits(t *testing.T) {
	scenario := strings.NewReplacer("\nstores:", "\n  other: {driver: sqlite, path: other.sqlite}\nstores:\n  copy: {connection: other, table: copy, columns: {k: text, rating: int}}",
		"\nevents:", "\n      also: {kind: output, from: calc, store: copy}\nevents:").Replace(ratingsIn(duck))
	r := newRig(t, scenario).start()
	r.send(r.order("", "rate", "a", 1))
	before, err := os.ReadFile(filepath.Join(r.dir, "other.sqlite"))
	r.must(err)
	second := r.order("", "rate", "a", 2)
	r.send(second)
	r.engine.Close()
	r.put("other.sqlite", string(before))
	for range 2 {
		r.start().send(second)
		r.expect("ratings", "a 4")
		r.expect("copy", "a 1", "a 4")
	}
}

func TestLostConnectionsFailNothing(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		r, want := newRig(t, ratingsIn(connection(d.Connection))).start(), 0
		for n := range 20 {
			r.submit(r.order("", "rate", "a", n))
			if want = (2*want + n) % 1000003; n%5 == 4 {
				d.Disconnect()
				r.send()
			}
		}
		r.expect("ratings", fmt.Sprint("a ", want))
	}, plan.Postgres, plan.MySQL)
}

func TestMemoryIsBounded(t *testing.T) {
	r := newRig(t, strings.Replace(twoLanes, "SCOPE", "etlet", 1))
	r.put("known.csv", "k\n"+strings.Repeat("abc\n", 20_000))
	r.options = Options{InFlight: 2, CacheLimit: 1 << 20}
	r.start().submit(r.order("", "check", "a", 1), r.order("", "check", "a", 1))
	if cause := <-r.waits; !strings.Contains(cause.Error(), "the store known is too big") {
		t.Error(cause)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := r.engine.Submit(ctx, []Delivery{r.order("", "rate", "b", 1)}); !errors.Is(err, context.Canceled) {
		t.Errorf("a full engine took an event: %v", err)
	}
}

func BenchmarkRating(b *testing.B) {
	r := newRig(b, ratingsIn(duck)).start()
	r.engine.options.Done = nil
	r.send(r.order("", "rate", "a", 1))
	for sent := 0; sent < b.N; sent += 500 {
		batch := make([]Delivery, 500)
		for i := range batch {
			batch[i] = r.order(fmt.Sprint(sent+i), "rate", fmt.Sprint((sent+i)%1000), 0)
		}
		r.submit(batch...)
	}
	r.send()
}

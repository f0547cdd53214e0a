package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"millrace/internal/events/byhand"
	"millrace/internal/events/testbus"
	"millrace/internal/words"
)

const (
	ratedCustomers = 1000
	rowsPerEvent   = 25     // -rows divided by this is the backlog
	leastRate      = 10_000 // events a second
)

const ratingScenario = `millrace: 1
connections:
  dw: {driver: duckdb, path: dw.duckdb}
stores:
  order_event:
    event: true
    record: //Order
    columns: {customer: {type: text, path: "@Customer"}, points: {type: int, path: Points}}
  ratings: {connection: dw, table: ratings, key: [customer], columns: {customer: text, rating: int}}
  alerts: {connection: dw, table: alerts, columns: {customer: text}}
processes:
  rate_customer:
    tasks:
      take_order: {kind: input, store: order_event}
      so_far: {kind: lookup, from: take_order, store: ratings, match: {customer: customer}, take: {rating: rating}, missing: keep}
      rerate: {kind: derive, from: so_far, set: {rating: "(coalesce(rating, 0) * 2 + points) %% %d"}}
      save: {kind: output, from: rerate, store: ratings, mode: upsert}
  warn_sales:
    tasks:
      take_again: {kind: input, store: order_event}
      alert: {kind: output, from: take_again, store: alerts}
events:
  adapters:
    bus: {kind: nats, url: %q, subject: %s}
  etlets:
    rate: {process: rate_customer, serialize: /*/Order/@Customer, triggers: [{event: ORDER_CHANGED}]}
    warn: {process: warn_sales, triggers: [{evaluator: high, result: 1}]}
  evaluators:
    high: {after: rate, over: rerate, result: "CASE WHEN rating > %d THEN 1 ELSE 0 END"%s}
`

// consumer is a program that rates the orders of a stream into dw.duckdb. It either drains the stream, or stays and answers each event.
type consumer struct {
	name    string
	prepare func(s *setup, dir, url string, drain bool) (command []string, err error)
}

var consumers = [2]consumer{
	{"Millrace", func(s *setup, dir, url string, drain bool) ([]string, error) {
		command, answer := []string{s.millrace, "serve", "rating.etl.yaml"}, ", answer: [{publish: "+answerSubject+"}]"
		if drain {
			command, answer = append(command, "--drain"), ""
		}
		text := fmt.Appendf(nil, ratingScenario, byhand.Modulus, url, testbus.Subject, byhand.High, answer)
		return command, os.WriteFile(filepath.Join(dir, "rating.etl.yaml"), text, 0o666)
	}},
	{"Go by hand", func(_ *setup, _, url string, drain bool) ([]string, error) {
		self, err := os.Executable()
		if drain {
			return []string{self, "-" + partFlag, "drain", url}, err
		}
		return []string{self, "-" + partFlag, "answer", url}, err
	}},
}

// orders makes the events, and works out what they must leave.
type orders struct {
	random          *rand.Rand
	count           int
	ratings, alerts [ratedCustomers]int
}

func newOrders() *orders { return &orders{random: rand.New(rand.NewPCG(1, 2))} }

func (o *orders) next() []byte {
	customer, points := o.random.IntN(ratedCustomers), 1+o.random.IntN(99_999)
	if o.ratings[customer] = (o.ratings[customer]*2 + points) % byhand.Modulus; o.ratings[customer] > byhand.High {
		o.alerts[customer]++
	}
	o.count++
	return fmt.Appendf(nil, `<Event id="order-%d" type="ORDER_CHANGED"><Order Customer="c%d"><Points>%d</Points></Order></Event>`, o.count-1, customer, points)
}

// check compares each customer's rating and number of alerts with the arithmetic.
func (o *orders) check(c consumer, dir string) error {
	_, got, err := reference(dir, "dw.duckdb", `SELECT string_agg(concat_ws(':', customer, rating, coalesce(n, 0)), ',' ORDER BY customer[2:]::INT)
		FROM (FROM ratings WHERE rating > 0) FULL JOIN (SELECT customer, count(*) AS n FROM alerts GROUP BY ALL) USING (customer)`)
	var want []byte
	for customer, rating := range o.ratings {
		if rating > 0 {
			want = fmt.Appendf(want, ",c%d:%d:%d", customer, rating, o.alerts[customer])
		}
	}
	if err == nil && ","+got != string(want) {
		err = fmt.Errorf("%s did not leave the sequential result in %s", c.name, dir)
	}
	return err
}

// events measures the container beside a hand-written consumer.
func events(s *setup) (broken []string, err error) {
	count := max(s.rows/rowsPerEvent, ratedCustomers)
	var backlogs [len(consumers)][]cost
	for range s.repeats {
		for i, c := range consumers {
			spent, err := c.backlog(s, count)
			if err != nil {
				return nil, err
			}
			backlogs[i] = append(backlogs[i], spent)
		}
	}
	ours, theirs := median(backlogs[0]), median(backlogs[1])
	fmt.Printf("\nA backlog of %s events, the median of %d runs\n\n", words.Number(int64(count)), s.repeats)
	fmt.Println("| Program | Events a second | Wall s | CPU s | Peak MiB |\n|---|--:|--:|--:|--:|")
	for i, c := range []cost{ours, theirs} {
		fmt.Printf("| %s | %s | %.2f | %.2f | %.0f |\n", consumers[i].name, words.Number(int64(float64(count)/c.wall)), c.wall, c.cpu, c.memory)
	}
	fmt.Printf("| ratio | %.2f | %.2f | %.2f | %.2f |\n", theirs.wall/ours.wall, ours.wall/theirs.wall, ours.cpu/theirs.cpu, ours.memory/max(theirs.memory, 1))
	if float64(count)/ours.wall < leastRate {
		broken = append(broken, "the time of a backlog of events")
	}

	fmt.Printf("\n| From arrival to commit at %s a second, ms | Median | 99th percentile | Slowest | CPU s | Peak MiB |\n|---|--:|--:|--:|--:|--:|\n", words.Number(steadyRate))
	var figures [len(consumers)][5]float64
	for i, c := range consumers {
		delays, spent, err := c.steady(s)
		if err != nil {
			return nil, err
		}
		slices.Sort(delays)
		f := [...]float64{delays[len(delays)/2], delays[len(delays)*99/100], slices.Max(delays), spent.cpu, spent.memory}
		fmt.Printf("| %s | %.1f | %.1f | %.1f | %.2f | %.0f |\n", c.name, f[0], f[1], f[2], f[3], f[4])
		figures[i] = f
	}
	fmt.Print("| ratio |")
	for i, figure := range figures[0] {
		fmt.Printf(" %.2f |", figure/max(figures[1][i], 0.001))
	}
	fmt.Println()
	if figures[0][1] > delayLimit {
		broken = append(broken, "the delay of events")
	}
	return broken, nil
}

// backlog times a whole run over events that are already in the stream.
func (c consumer) backlog(s *setup, count int) (cost, error) {
	b, err := startBus(s)
	if err != nil {
		return cost{}, err
	}
	defer b.stop()
	sent := newOrders()
	for range count {
		if err := b.Send(sent.next()); err != nil {
			return cost{}, err
		}
	}
	if err := b.Flush(); err != nil {
		return cost{}, err
	}
	command, err := c.prepare(s, b.dir, b.url, true)
	if err != nil {
		return cost{}, err
	}
	spent, _, err := measure(b.dir, command[0], command[1:]...)
	if err != nil {
		return cost{}, err
	}
	return spent, sent.check(c, b.dir)
}

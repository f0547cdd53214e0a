//go:build unix

package crashtest

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// design is a flow in which every table shows a lost, doubled or overtaken event. The stores of rate are on the connection first,
// and those of the ETLets that it triggers on {second}.
const design = `millrace: 1
connections: {{connections}}
stores:
  order_event:
    event: true
    record: //Order
    columns: {n: {type: int, path: "@N"}, customer: {type: text, path: "@Customer"}, points: {type: int, path: Points}, shop: {type: int, path: Shop}}
  order_number: {event: true, record: //Order, columns: {n: {type: int, path: "@N"}}}
  shops: {columns: {shop: int, region: text}, rows: [[1, north]]}
  ratings: {connection: first, table: ratings, key: [customer], columns: {customer: text, rating: int}}
  steps: {connection: first, table: steps, columns: {n: int, rating: int}}
  digests: {connection: {second}, table: digests, key: [customer], columns: {customer: text, digest: int}}
  alerts: {connection: {second}, table: alerts, columns: {n: int}}
  rejects: {connection: {second}, table: rejects, columns: {n: int}}
processes:
  rate_customer:
    tasks:
      take_order: {kind: input, store: order_event}
      so_far: {kind: lookup, from: take_order, store: ratings, match: {customer: customer}, take: {rating: rating}, missing: keep}
      rerate: {kind: derive, from: so_far, set: {rating: "(coalesce(rating, 0) * 2 + points) % 1000003"}}
      save: {kind: output, from: rerate, store: ratings, mode: upsert}
      place: {kind: lookup, from: rerate, store: shops, match: {shop: shop}, take: {region: region}, missing: fail}
      log_step: {kind: output, from: place, store: steps}
  digest_rating:
    tasks:
      take_rated: {kind: input, store: order_event}
      new_rating: {kind: lookup, from: take_rated, store: ratings, match: {customer: customer}, take: {rating: rating}}
      old_digest: {kind: lookup, from: new_rating, store: digests, match: {customer: customer}, take: {digest: digest}, missing: keep}
      mix: {kind: derive, from: old_digest, set: {digest: "(coalesce(digest, 0) * 3 + rating) % 1000003"}}
      save_digest: {kind: output, from: mix, store: digests, mode: upsert}
  warn_sales:
    tasks:
      take_high: {kind: input, store: order_number}
      alert: {kind: output, from: take_high, store: alerts}
  note_reject:
    tasks:
      take_failed: {kind: input, store: order_number}
      reject: {kind: output, from: take_failed, store: rejects}
events:
  {broker}
  adapters:
    web: {kind: http, listen: "{listen}"}
    {adapter}
  etlets:
    rate: {process: rate_customer, serialize: /*/Order/@Customer, scope: flow, triggers: [{event: ORDER_CHANGED}]}
    digest: {process: digest_rating, triggers: [{after: rate, outcome: success}]}
    warn: {process: warn_sales, triggers: [{evaluator: third, result: 0}]}
    note: {process: note_reject, triggers: [{after: rate, outcome: failure}]}
  evaluators:
    third: {after: rate, over: rerate, result: "rating % 3"}
`

const (
	modulus   = 1_000_003
	customers = 40
)

type flaw int

const (
	sound       flaw = iota
	badValue         // fails as it is read
	unknownShop      // fails beside a write, which must not stay
	otherType        // triggers nothing
	torn             // is no XML
)

type order struct {
	n, customer, points int
	id                  string
	flaw                flaw
	padding             int
}

// makeOrders gives events of which a tenth are repeats, from near and far, a fifth have no id, and some are flawed.
func makeOrders(random *rand.Rand, count int) []order {
	var orders []order
	for len(orders) < count {
		n := len(orders)
		if n > 0 && random.IntN(10) == 0 {
			reach := []int{min(n, 3), n}[random.IntN(2)]
			if earlier := orders[n-1-random.IntN(reach)]; earlier.id != "" {
				orders = append(orders, earlier)
			}
			continue
		}
		o := order{n: n, customer: random.IntN(customers), points: 1 + random.IntN(999)}
		if f := flaw(random.IntN(100)); f <= torn {
			o.flaw = f
		}
		if random.IntN(5) != 0 && o.flaw != torn {
			o.id = fmt.Sprintf("e%d", n)
		}
		orders = append(orders, o)
	}
	return orders
}

func (o order) body() []byte {
	id, kind, points, shop := "", "ORDER_CHANGED", strconv.Itoa(o.points), 1
	if o.id != "" {
		id = fmt.Sprintf(" id=%q", o.id)
	}
	switch o.flaw {
	case badValue:
		points = "many"
	case unknownShop:
		shop = 2
	case otherType:
		kind = "ORDER_VIEWED"
	}
	body := fmt.Appendf(nil, `<Event%s type=%q><Order N="%d" Customer="c%d"><Points>%s</Points><Shop>%d</Shop></Order><Note>%s</Note></Event>`,
		id, kind, o.n, o.customer, points, shop, strings.Repeat("x", o.padding))
	if o.flaw == torn {
		return body[:len(body)/2]
	}
	return body
}

// sequential works out each table's rows for the orders taken one by one.
func sequential(orders []order) map[string][]string {
	tables := map[string][]string{}
	add := func(table, format string, values ...any) {
		tables[table] = append(tables[table], fmt.Sprintf(format, values...))
	}
	ratings, digests, seen := map[int]int{}, map[int]int{}, map[int]bool{}
	for _, o := range orders {
		if seen[o.n] {
			continue
		}
		seen[o.n] = true
		switch o.flaw {
		case badValue, unknownShop:
			add("rejects", "%d", o.n)
		case sound:
			rating := (ratings[o.customer]*2 + o.points) % modulus
			ratings[o.customer], digests[o.customer] = rating, (digests[o.customer]*3+rating)%modulus
			add("steps", "%d|%d", o.n, rating)
			if rating%3 == 0 {
				add("alerts", "%d", o.n)
			}
		}
	}
	for customer := range ratings {
		add("ratings", "c%d|%d", customer, ratings[customer])
		add("digests", "c%d|%d", customer, digests[customer])
	}
	return tables
}

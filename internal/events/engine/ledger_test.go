package engine

import "testing"

func TestAnEditThatMovesTheLedgerForgetsNothing(t *testing.T) {
	const columns = ", key: [k], columns: {k: text, rating: int}}"
	for name, ratings := range map[string]string{"database": "{connection: dw, table: ratings", "file": "{file: ratings.csv"} {
		t.Run(name, func(t *testing.T) {
			scenario := func(moreTasks string) string {
				return "connections:\n  archive: {driver: sqlite, path: archive.db}\n  dw: " + duck + "\nstores:" + orders +
					"\n  ratings: " + ratings + columns + "\n  copies: {connection: archive, table: copies" + columns +
					"\nprocesses:" + rating + moreTasks + "\nevents:\n  etlets: {rate: {process: rate, triggers: [{event: O}]}}"
			}
			r := newRig(t, scenario("")).start()
			first := r.order("1", "O", "a", 3)
			r.send(first)

			r.plan = r.compile(scenario("\n      copy: {kind: output, from: calc, store: copies, mode: upsert}"))
			r.start().send(first, r.order("2", "O", "a", 1))
			r.expect("ratings", "a 7") // 3 * 2 + 1
		})
	}
}

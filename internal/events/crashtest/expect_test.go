//go:build unix

package crashtest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// expect holds every table to the sequential result.
func (r *rig) expect(orders []order) {
	r.Helper()
	want := sequential(orders)
	for _, table := range []struct {
		on            *target
		name, columns string
	}{
		{r.first, "ratings", "customer, rating"}, {r.first, "steps", "n, rating"},
		{r.second, "digests", "customer, digest"}, {r.second, "alerts", "n"}, {r.second, "rejects", "n"},
	} {
		got, surplus := table.on.rows(fmt.Sprintf("SELECT concat_ws('|', %s) FROM %s", table.columns, table.name)), map[string]int{}
		for _, row := range got {
			surplus[row]++
		}
		for _, row := range want[table.name] {
			surplus[row]--
		}
		var wrong []string
		for _, row := range slices.Concat(want[table.name], got) {
			if surplus[row] != 0 {
				wrong, surplus[row] = append(wrong, fmt.Sprintf("%s (%+d)", row, surplus[row])), 0
			}
		}
		if wrong != nil || len(got) == 0 {
			r.Errorf("%s has %d rows for %d; %d are missing (-) or too many (+), first %v", table.name, len(got), len(want[table.name]), len(wrong), wrong[:min(len(wrong), 6)])
		}
	}
}

// expectKept holds the list of failed events to one entry for each bad event, with its own reason.
func (r *rig) expectKept(orders []order, refusesTorn bool) {
	r.Helper()
	r.launch("failed", "--format", "json")
	if status := r.exitStatus(); status != 0 {
		r.Fatalf("listing the failed events gave the exit status %d", status)
	}
	var list struct {
		Failed []struct{ ETLet, Reason string }
	}
	check(r.T, json.Unmarshal([]byte(r.read("output")), &list))
	got, want, seen := map[flaw]int{}, map[flaw]int{}, map[int]bool{}
	for _, failed := range list.Failed {
		switch {
		case failed.ETLet == "":
			got[torn]++
		case strings.Contains(failed.Reason, "many"):
			got[badValue]++
		case strings.Contains(failed.Reason, "place"):
			got[unknownShop]++
		default:
			r.Errorf("an event failed in %s: %s", failed.ETLet, failed.Reason)
		}
	}
	for _, o := range orders {
		if !seen[o.n] && (o.flaw == badValue || o.flaw == unknownShop || o.flaw == torn && !refusesTorn) {
			want[o.flaw]++
		}
		seen[o.n] = true
	}
	if !maps.Equal(got, want) {
		r.Errorf("the failed events by flaw are %v, want %v", got, want)
	}
}

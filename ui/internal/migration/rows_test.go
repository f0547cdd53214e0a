package migration

import (
	"strings"
	"testing"

	"millrace/internal/exchange"
	"millrace/internal/exchange/build"
)

func TestRowsPutTheWorkFirst(t *testing.T) {
	load := &exchange.Result{Source: "etl/load.ktr", Report: build.Report{Tasks: []build.Entry{
		{Label: "Read", Status: build.Exact}, {Label: "Round", Status: build.Approximate}, {Label: "Call", Status: build.Opaque},
	}}}
	torn := &exchange.Result{Source: "etl/torn.dtsx", Error: "it ends early"}
	for _, c := range []struct {
		files []*exchange.Result
		only  build.Status
		want  string
	}{
		{[]*exchange.Result{load}, "", "Opaque Call, Approximate Round, Exact Read"},
		{[]*exchange.Result{torn}, "", "Refused torn.dtsx"},
		{[]*exchange.Result{load, torn}, "", "File load.ktr, Opaque Call, Approximate Round, Exact Read, Refused torn.dtsx"},
		{[]*exchange.Result{load, torn}, build.Approximate, "File load.ktr, Approximate Round"},
	} {
		var got []string
		for _, r := range rowsOf(&exchange.Migration{Files: c.files}, c.only) {
			_, word, _ := r.mark()
			got = append(got, word+" "+r.name())
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("got %q, want %s", got, c.want)
		}
	}
}

package compile_test

import (
	"slices"
	"strings"
	"testing"

	"millrace/internal/compile"
	"millrace/model"
)

const oneLoad = `millrace: 1
stores:
  a: {columns: {id: int}, rows: [[1]]}
  b: {file: b.csv}
processes:
  p:
    tasks:
      read: {kind: input, store: a}
      write: {kind: output, from: read, store: b}
`

func diagnosticsWith(t *testing.T, sections string) []model.Diagnostic {
	t.Helper()
	return compile.Scenario(t.Context(), model.Parse("s.etl.yaml", []byte(oneLoad+sections)), compile.Options{}).Diagnostics
}

func TestAFaultNamesItsConceptOrRole(t *testing.T) {
	var places []string
	for _, d := range diagnosticsWith(t, `concepts: {sale: {stores: [nope]}}
roles: {loader: {process: p, relates: [{to: nobody, as: dependent}]}}
`) {
		places = append(places, d.Task)
	}
	if want := []string{"concepts/sale", "roles/loader"}; !slices.Equal(places, want) {
		t.Errorf("the faults are at %q, want %q", places, want)
	}
}

func TestAConditionIsQuotedAsItWasWritten(t *testing.T) {
	found := diagnosticsWith(t, `control:
  begin: {kind: start, next: load}
  load: {kind: run, process: p, next: pick}
  pick: {kind: xor, next: [{to: some, when: "rows('read') + 1"}, {to: none}]}
  some: {kind: end}
  none: {kind: end}
`)
	const written = "rows('read') + 1"
	if len(found) != 1 || !strings.Contains(found[0].Message, written) || !strings.Contains(found[0].Suggestion, written) {
		t.Errorf("got %+v, want one fault that quotes %s", found, written)
	}
}

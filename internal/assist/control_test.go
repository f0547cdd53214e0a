package assist

import (
	"slices"
	"testing"

	"millrace/model"
)

func TestAConditionIsCompletedInsideItsCalls(t *testing.T) {
	s := model.Parse("", []byte(`millrace: 1
params: {full: no}
processes: {p: {tasks: {read: {kind: input}, key: {kind: lookup}}}}
control:
  years: {kind: subprocess, for: {param: year, in: [1]}, control: {pick: {kind: xor}}}
  other: {kind: run, for: {param: elsewhere, in: [1]}}
`))
	options := append(Parameters(s, "control/years/pick"), RowCounts(s)...)
	for before, want := range map[string][]string{
		"param(":             {"param('year')", "param('full')"},
		"1 < rows('key.m":    {"rows('key.missing')"},
		"rows('read') > 0 ":  nil,
		"param('full') = 'y": nil,
	} {
		found, _ := Complete(before, options, false)
		var got []string
		for _, option := range found {
			got = append(got, option.Value)
		}
		if !slices.Equal(got, want) {
			t.Errorf("after %q: got %q, want %q", before, got, want)
		}
	}
}

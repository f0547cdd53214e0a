package compile_test

import (
	"slices"
	"strings"
	"testing"

	"millrace/internal/compile"
	"millrace/model"
)

func withEngines(t *testing.T, engines string) *compile.Result {
	const start = `millrace: 1
params: {host: big}
connections:
  dw: {driver: postgres, url: "${env:DW}"}
  lite: {driver: sqlite, path: a.db}
engines: `
	return compile.Scenario(t.Context(), model.Parse("s.etl.yaml", []byte(start+engines+"\n")), compile.Options{})
}

func TestEnginesReachThePlan(t *testing.T) {
	got := withEngines(t, `{postgres: {connection: dw}, spark: {master: "spark://${host}:7077", conf: {spark.executor.memory: 4g}}}`).Plan.Engines
	if got.Server == nil || got.Server.ID != "dw" || got.Master != "spark://big:7077" || got.Conf["spark.executor.memory"] != "4g" {
		t.Errorf("got %+v", got)
	}
}

func TestFaultsOfEnginesAreNamed(t *testing.T) {
	for engines, want := range map[string]string{
		"{postgres: {connection: lite}}": "lite is not to PostgreSQL",
		"{postgres: {connection: dv}}":   "there is no connection dv",
		"{flink: {}}":                    "flink",
		"spark":                          "must have settings",
	} {
		found := withEngines(t, engines).Diagnostics
		if !slices.ContainsFunc(found, func(d model.Diagnostic) bool { return d.Line == 6 && strings.Contains(d.Message, want) }) {
			t.Errorf("%s: got %v; want %q", engines, found, want)
		}
	}
}

package history

import (
	"slices"
	"strings"
	"testing"

	"millrace/model"
)

const twoLoads = `millrace: 1
params: {host: db.internal, since: 2024-01-01, api_key: abc123xyz, source: "", key: id}
connections:
  erp: {driver: postgres, url: "postgres://etl:${env:TEST_PASSWORD}@${host}/sales"}
  crm: {driver: mysql, url: "${env:TEST_URL}"}
stores:
  a: {file: a.csv, columns: {id: int, label: text}}
  b: {connection: erp, table: b}
processes:
  p: {tasks: {ra: {kind: input, store: a}, d: {kind: derive, from: ra, set: {x: id, y: x}}}}
  q: {tasks: {rb: {kind: input, store: b}}}
control:
  s: {kind: start, next: all}
  all: {kind: subprocess, control: {one: {kind: run, process: p}}}
`

func parse(text string) *model.Scenario { return model.Parse("a.etl.yaml", []byte(text)) }

func TestTheHashFollowsMeaning(t *testing.T) {
	before := DesignOf(parse(twoLoads))
	for _, c := range []struct {
		from, to string
		differs  bool
		changed  []string
	}{
		{"control:\n", "layout: {ra: [1, 2]} # moved\nname: Loads\ncontrol:\n", false, nil},
		{"kind: input, store: a", "store: 'a', label: Read, note: Hm, kind: input", false, nil},
		{"process: p", "process: p, label: One", false, nil},
		{"abc123xyz", "another", false, nil},
		{"process: p", "process: p, retries: 2", true, nil},
		{"2024-01-01", "2025-01-01", true, nil},
		{"label: text", "label: date", true, []string{"p"}},
		{"x: id, y: x", "y: x, x: id", true, []string{"p"}},
		{"driver: postgres", "driver: mysql", true, []string{"q"}},
	} {
		now := DesignOf(parse(strings.Replace(twoLoads, c.from, c.to, 1)))
		if changed := (&Detail{Processes: before.Processes}).Changed(now); (now.Hash != before.Hash) != c.differs || !slices.Equal(changed, c.changed) {
			t.Errorf("%s: differs %t, changed %v", c.to, now.Hash != before.Hash, changed)
		}
	}
}

func TestSecretsAreHiddenAndNothingElse(t *testing.T) {
	t.Setenv("TEST_PASSWORD", "p@ss w/ord")
	t.Setenv("TEST_URL", "mysql://reader:s3cr%21t@crm.internal:3306/crm")
	params := map[string]string{"host": "db.internal", "since": "2024-01-01", "api_key": "abc123xyz", "source": "https://u:hunter22@x.example/feed", "key": "id"}
	secrets := SecretsOf(parse(twoLoads), params)
	for name, value := range params {
		if hidden := secrets.Param(name, value) != value; hidden != (name != "since" && name != "key") {
			t.Errorf("%s: hidden %t", name, hidden)
		}
	}
	for text, want := range map[string]string{
		"bad password p@ss w/ord, or p%40ss%20w%2Ford":    "bad password *, or *",
		"user 'reader' at crm.internal:3306 gave s3cr!t":  "user '*' at *:3306 gave *",
		"cannot reach postgres://x:y@z/db: timeout":       "cannot reach *: timeout",
		"host=h password='a b' x, root:pw@tcp(h:1)/d too": "host=h * x, * too",
		"abc123xyz.csv and hunter22":                      "*.csv and *",
		"kettle: table sales, line 3, since 2024-01-01":   "kettle: table sales, line 3, since 2024-01-01",
	} {
		if got := strings.ReplaceAll(secrets.Text(text), Hidden, "*"); got != want {
			t.Errorf("%s became %s", text, got)
		}
	}
}

package drift_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"millrace/internal/compile"
	"millrace/internal/drift"
	"millrace/internal/run"
	"millrace/model"
)

func TestAnEventStoreIsHeldToItsSamples(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"1.xml": `<E id="1"><Order Who="A"><N>1</N></Order></E>`, "2.json": `{"Order": {"Who": "B", "N": "many"}}`, "3.xml": `<E id="1"><Order/></E>`} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	scenario := model.Parse(filepath.Join(dir, "s.etl.yaml"), []byte(`millrace: 1
stores:
  order: {event: true, record: //Order, sample: ., columns: {who: text, n: int, town: {type: text, path: Town}}}
  unseen: {event: true, columns: {n: int}}
`))
	findings, err := drift.Find(t.Context(), scenario, compile.Options{Sources: run.World{}})
	var got []string
	for _, f := range findings {
		got = append(got, fmt.Sprint(f.Code, " ", f.Store, ".", f.Column))
	}
	if want := "lost-column order.town, changed-type order.n"; err != nil || strings.Join(got, ", ") != want || !strings.Contains(findings[1].Message, "1 of 2 rows") {
		t.Errorf("got %+v and %v, want %s", findings, err, want)
	}
}

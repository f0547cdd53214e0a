package refresh

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"millrace/internal/compile"
	"millrace/internal/run"
	"millrace/model"
)

// isOrdinaryUser has a test that root started run in a process that gives up root, whom no permission binds.
func isOrdinaryUser(t *testing.T) bool {
	const variable, nobody = "MILLRACE_TEST_AS_NOBODY", 65534
	switch {
	case os.Geteuid() != 0:
	case os.Getenv(variable) != "":
		if err := syscall.Setuid(nobody); err != nil {
			t.Fatal(err)
		}
	default:
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), variable+"=1", "TMPDIR=/tmp", "GOTMPDIR=")
		if out, err := child.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
		return false
	}
	return true
}

func TestAReadOnlyHistoryOrFolderOnlyWarns(t *testing.T) {
	if !isOrdinaryUser(t) {
		return
	}
	for _, c := range []struct {
		readOnly string
		earlier  int
	}{{"a.history.sqlite", 1}, {".", 1}, {".", 0}} {
		dir, target := t.TempDir(), filepath.Join(t.TempDir(), "out.csv")
		scenario := model.Parse(filepath.Join(dir, "a.etl.yaml"), []byte(`millrace: 1
stores: {one: {columns: {id: int}, rows: [[1]]}, out: {file: "`+target+`"}}
processes: {p: {tasks: {read: {kind: input, store: one}, write: {kind: output, from: read, store: out, mode: append}}}}
`))
		load := func() *Outcome {
			return Run(t.Context(), scenario, compile.Scenario(t.Context(), scenario, compile.Options{Sources: run.World{}}).Plan, run.Options{})
		}
		for range c.earlier {
			load()
		}
		before, _ := os.ReadFile(filepath.Join(dir, "a.history.sqlite"))
		if err := os.Chmod(filepath.Join(dir, c.readOnly), 0o555); err != nil {
			t.Fatal(err)
		}
		outcome := load()
		warnings := strings.Join(outcome.Warnings, "\n")
		if outcome.Err != nil || outcome.ID != 0 || !strings.Contains(warnings, "read-only") || strings.Contains(warnings, "--set-aside") {
			t.Errorf("%v: got %v, run %d, %q", c, outcome.Err, outcome.ID, warnings)
		}
		if rows, _ := os.ReadFile(target); string(rows) != "id\n"+strings.Repeat("1\n", c.earlier+1) {
			t.Errorf("%v: the target holds %q", c, rows)
		}
		if after, _ := os.ReadFile(filepath.Join(dir, "a.history.sqlite")); !bytes.Equal(before, after) {
			t.Errorf("%v: the history changed", c)
		}
		if c.earlier > 0 {
			recorded(t, dir, 1)
		}
		_ = os.Chmod(dir, 0o755) // so that it can be removed
	}
}

package refresh

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"millrace/internal/compile"
	"millrace/internal/run"
	"millrace/model"
)

const withSecrets = `millrace: 1
params: {password: unset, token: ""}
stores:
  accounts: {file: accounts.csv, columns: {key: text}}
  late: {file: late.csv, columns: {id: int}}
  copy: {file: copy.csv}
processes:
  follow:
    tasks:
      fetch: {kind: input, store: late}
      put: {kind: output, from: fetch, store: copy, mode: append}
control:
  begin: {kind: start, next: tell}
  tell: {kind: message, text: "Signed in with ${password}", next: each}
  each: {kind: run, process: follow, for: {param: token, store: accounts, column: key}, next: done, abort: alarm}
  done: {kind: end}
  alarm: {kind: end, error: It failed}
`

func runWithSecrets(t *testing.T, dir string, resume bool, given map[string]string) *Outcome {
	t.Helper()
	scenario := model.Parse(filepath.Join(dir, "a.etl.yaml"), []byte(withSecrets))
	result := compile.Scenario(t.Context(), scenario, compile.Options{Params: given, Sources: run.World{}})
	if result.Errors() > 0 {
		t.Fatal(result.Diagnostics)
	}
	return Run(t.Context(), scenario, result.Plan, run.Options{Resume: resume, Given: given})
}

func TestAnUnfinishedRunKeepsNoSecretAndNeedsThemAgain(t *testing.T) {
	dir, given := t.TempDir(), map[string]string{"password": "hunter22"}
	accounts := filepath.Join(dir, "accounts.csv")
	write(t, accounts, "key\nsesame-1\nsesame-2\n")
	write(t, filepath.Join(dir, "late.csv"), "id\nhunter22\n")
	if outcome := runWithSecrets(t, dir, false, given); outcome.Status != run.Aborted {
		t.Fatal(outcome.Status)
	}
	for _, name := range []string{".a.etl.yaml.millrace-run", "a.history.sqlite"} {
		text, _ := os.ReadFile(filepath.Join(dir, name))
		for _, secret := range []string{"hunter22", "sesame"} {
			if len(text) == 0 || bytes.Contains(text, []byte(secret)) {
				t.Errorf("%s is in %s", secret, name)
			}
		}
	}

	write(t, filepath.Join(dir, "late.csv"), "id\n7\n")
	if err := runWithSecrets(t, dir, true, nil).Err; err == nil || !strings.Contains(err.Error(), "--set password=") {
		t.Fatalf("without the password: %v", err)
	}
	write(t, accounts, "key\nsesame-2\n")
	if outcome := runWithSecrets(t, dir, true, given); outcome.Status != run.Aborted || outcome.Record.Written != 0 {
		t.Fatalf("with other values in the loop: %s", outcome.Status)
	}
	write(t, accounts, "key\nsesame-1\nsesame-2\n")
	if outcome := runWithSecrets(t, dir, true, given); outcome.Err != nil || outcome.Record.Written != 2 {
		t.Errorf("got %v, %d rows", outcome.Err, outcome.Record.Written)
	}
}

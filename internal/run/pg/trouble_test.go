package pg_test

import (
	"context"
	"net"
	"strings"
	"testing"

	"millrace/internal/expr"
	"millrace/internal/run"
	"millrace/internal/run/db/dbtest"
	"millrace/internal/run/pg"
)

const filesOnly = `
stores:
  source: {file: in.csv, columns: {n: int}}
  target: {file: out.csv}
processes:
  load:
    tasks:
      read: {kind: input, store: source}
      write: {kind: output, from: read, store: target, mode: replace}
`

func TestAProcessOfFilesNeedsAServerThatAnswers(t *testing.T) {
	p := newProject(t, filesOnly)
	p.put("in.csv", "n\n1\n")
	p.put("out.csv", "n\n0\n")
	t.Setenv(pg.ServerVariable, "")
	p.aborts("give one with --server URL")

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	_ = listener.Close()
	p.options.Server = "postgres://tester:s3cr3t@" + listener.Addr().String() + "/dw"
	p.aborts("the connection was refused; check that the server is running")
	p.expectFile("out.csv", "n\n0\n")

	p.options.Server = ""
	p.text += "engines:\n  postgres: {connection: dw}\n"
	p.commits()
	p.expectFile("out.csv", "n\n1\n")
}

// newSleeper has a process that writes a file and a table, and then sleeps in a trigger of a second table.
func newSleeper(t *testing.T) *project {
	p := newProject(t, `
stores:
  source: {connection: dw, table: source}
  first: {connection: dw, table: first}
  second: {connection: dw, table: second}
  copy: {file: copy.csv}
processes:
  load:
    tasks:
      read: {kind: input, store: source}
      a: {kind: output, from: read, store: copy, mode: replace}
      b: {kind: output, from: read, store: first, mode: replace}
      c: {kind: output, from: read, store: second}
`, "CREATE TABLE source AS SELECT 1 AS n", "CREATE TABLE first AS SELECT 0 AS n", "CREATE TABLE second (n int)",
		"CREATE FUNCTION nap() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(600); RETURN NEW; END'",
		"CREATE TRIGGER nap BEFORE INSERT ON second EXECUTE FUNCTION nap()")
	p.put("copy.csv", "n\n0\n")
	return p
}

func (p *project) expectUntouched() {
	p.t.Helper()
	p.Expect("TABLE first", "0")
	p.expectFile("copy.csv", "n\n0\n")
}

func TestALostServerChangesNothing(t *testing.T) {
	p := newSleeper(t)
	ended := p.start(t.Context())
	p.awaitSleepers("1")
	p.Disconnect()
	p.expectAbort(<-ended, "the connection to the server was lost; check that the server is running")
	p.expectUntouched()
}

func TestCancellingReachesTheServer(t *testing.T) {
	p := newSleeper(t)
	ctx, cancel := context.WithCancel(t.Context())
	ended := p.start(ctx)
	p.awaitSleepers("1")
	cancel()
	if report := <-ended; report.Status != run.Cancelled {
		t.Error(report.Status, report.Err)
	}
	p.awaitSleepers("0")
	p.expectUntouched()
}

func TestAMissingRightIsNamed(t *testing.T) {
	p := newSleeper(t)
	user := "clerk_" + p.Name
	p.Exec("CREATE USER "+user+" PASSWORD '"+dbtest.Password+"'", "REVOKE TEMPORARY ON DATABASE "+p.Name+" FROM PUBLIC",
		"GRANT ALL ON source, first TO "+user, "GRANT SELECT ON second TO "+user)
	p.text = strings.Replace(p.text, dbtest.User+":", user+":", 1)
	p.aborts("GRANT TEMPORARY ON DATABASE " + p.Name + " TO " + user)
	p.Exec("GRANT TEMPORARY ON DATABASE " + p.Name + " TO " + user)
	p.aborts("task c: cannot write the table second on the connection dw: permission denied for table second; ask the database's owner")
	p.expectUntouched()
}

func TestAStoresQueryMayNotWrite(t *testing.T) {
	p := newProject(t, strings.Replace(filesOnly, "file: in.csv", `connection: dw, query: "SELECT wipe() AS n"`, 1),
		"CREATE TABLE kept AS SELECT 1 AS n", "CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM kept RETURNING n'")
	p.aborts("must be one SELECT that only reads")
	p.Expect("TABLE kept", "1")
}

func TestAFloatSumThatOverflowsIsWordedAsOnDuckDB(t *testing.T) {
	p := newProject(t, `
stores:
  source: {connection: dw, table: source}
  total: {connection: dw, table: total}
processes:
  load:
    tasks:
      read: {kind: input, store: source}
      add: {kind: aggregate, from: read, set: {x: sum(x)}}
      save: {kind: output, from: add, store: total, mode: replace}
`, "CREATE TABLE source AS SELECT 1e308::float8 AS x FROM generate_series(1, 2)")
	p.aborts(expr.ErrSumTooLarge.Error())
}

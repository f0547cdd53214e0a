package sqlplan_test

import (
	"database/sql"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2"

	"millrace/internal/compile"
	"millrace/internal/eval"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/sqlplan"
	"millrace/model"
)

const (
	orderRows    = "[1,'a',10.50,2],[2,'a',20.00,null],[3,'b',5.25,1],[3,'b',5.25,1],[4,null,7.00,0],[5,'z',null,3],[6,'c',20.00,2]"
	customerRows = "['a','CH',1],['b','PE',2],['b','PE',null],['c',null,2],[null,'CH',3],['d','NO',9]"
)

func compileScript(t *testing.T, text string) *compile.Result {
	source := `millrace: 1
params: {least: "2"}
stores:
  orders: {columns: {Id: int, code: text, amount: "decimal(8,2)", n: int}, rows: [` + orderRows + `]}
  customers: {columns: {code: text, country: text, grade: int}, rows: [` + customerRows + `]}
  result: {file: result.csv}
processes:
  p:
    tasks:
      ro: {kind: input, store: orders}
      rc: {kind: input, store: customers}
      script: {kind: script, from: {o: ro, c: rc}, sql: ` + strconv.Quote(text) + `}
      write: {kind: output, from: script, store: result, mode: replace}
`
	return compile.Scenario(t.Context(), model.Parse(t.TempDir()+"/s.etl.yaml", []byte(source)), compile.Options{Sources: run.World{}})
}

// canonical writes 1.50 and 1.5 alike.
func canonical(cell string) string {
	if number, ok := new(big.Rat).SetString(cell); ok {
		return number.FloatString(4)
	}
	return cell
}

func evaluate(t *testing.T, text string) (rows []string, result *compile.Result) {
	result = compileScript(t, text)
	if result.Errors() > 0 {
		t.Fatal(result.Diagnostics)
	}
	outcome, err := eval.Run(t.Context(), result.Plan, run.World{})
	if err != nil || outcome.Abort != nil {
		t.Fatal(err, outcome.Abort)
	}
	for _, row := range outcome.Targets["result"].Rows {
		var cells []string
		for _, value := range row {
			cells = append(cells, canonical(value.String()))
		}
		rows = append(rows, strings.Join(cells, " "))
	}
	return rows, result
}

func askDuckDB(t *testing.T, db *sql.DB, text string) (rows []string) {
	answer, err := db.Query("SELECT concat_ws(' ', unpack(coalesce(CAST(COLUMNS(*) AS VARCHAR), 'NULL'))) FROM (" + text + ")")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = answer.Close() }()
	for answer.Next() {
		var line string
		if err := answer.Scan(&line); err != nil {
			t.Fatal(err)
		}
		cells := strings.Split(line, " ")
		for i := range cells {
			cells[i] = canonical(cells[i])
		}
		rows = append(rows, strings.Join(cells, " "))
	}
	if err := answer.Err(); err != nil {
		t.Fatal(err)
	}
	return rows
}

var lowerable = []string{
	"SELECT id, (SELECT count(*) FROM c WHERE c.code = o.code) AS k, n IN (SELECT grade FROM c WHERE c.code = o.code) AS has FROM o",
	"SELECT id FROM o WHERE code IN (SELECT code FROM c WHERE grade IN (SELECT n FROM o)) AND n NOT IN (SELECT grade + 1 FROM c WHERE grade > 1)",
	"SELECT id, (SELECT coalesce(max(grade), -1) + count(*) FROM c WHERE c.code = o.code AND grade > 1) AS k FROM o",
	"SELECT code, sum(sum(n)) OVER (ORDER BY code) AS k, rank() OVER (ORDER BY count(*) DESC) AS r FROM o GROUP BY code",
	"SELECT id, k FROM o LEFT JOIN (SELECT code, 1 AS k FROM c) x USING (code)", "SELECT median(amount), median(id) AS k FROM o WHERE id < 5",
	"SELECT code, a.id, grade, b.n FROM o a FULL JOIN c USING (code) RIGHT JOIN o b USING (code)",
	"SELECT id FROM o a WHERE amount = (SELECT max(amount) FROM o WHERE code = a.code)",
	"SELECT * FROM o", "SELECT 1 AS one, NULL AS nothing", "SELECT DISTINCT code FROM o", "SELECT DISTINCT code, n FROM o ORDER BY n DESC, code",
	"SELECT o.*, c.country FROM o JOIN c ON c.code = o.code", "SELECT id, country FROM o, c WHERE o.code = c.code AND grade >= n",
	"SELECT id, country FROM o LEFT JOIN c ON o.code = c.code AND grade > 1", "SELECT id, grade FROM o RIGHT JOIN c ON o.n = c.grade + 0 AND id > 1",
	"SELECT id, grade, c.code FROM o RIGHT JOIN c ON o.amount > c.grade * 3", "SELECT code, id, grade FROM o FULL JOIN c USING (code)", "SELECT code, id, grade FROM o NATURAL JOIN c",
	"SELECT id, grade FROM o JOIN c ON o.code IS NOT DISTINCT FROM c.code", "SELECT id, grade FROM o FULL JOIN c ON amount = grade * 10", "SELECT count(*) FROM o CROSS JOIN c",
	"SELECT a.id, b.id AS later, c.grade FROM o a JOIN o b ON a.code = b.code AND a.id < b.id LEFT JOIN c ON c.code = b.code",
	"WITH big AS (SELECT * FROM o WHERE amount > 6), named(k) AS (SELECT code FROM big) SELECT k FROM named UNION ALL SELECT code FROM big",
	"WITH o AS (SELECT id + 1 AS id FROM o) SELECT * FROM o", "SELECT total FROM (SELECT code, sum(amount) FROM o GROUP BY code) s(k, total) WHERE k <> 'z'",
	"SELECT code, count(*), count(n), avg(amount), max(id) - min(id) AS span FROM o GROUP BY code HAVING sum(id) > 3", "SELECT upper(code) AS k, sum(n) FROM o GROUP BY k",
	"SELECT n + 1, count(DISTINCT code) FROM o GROUP BY 1", "SELECT count(*), sum(n) FROM o WHERE false", "SELECT sum(amount) FILTER (WHERE n > 1), count(*) FILTER (WHERE n IS NULL) FROM o",
	"SELECT code FROM o GROUP BY code HAVING sum(amount) > (SELECT avg(amount) FROM o)", "SELECT count(*), (SELECT max(grade) FROM c) AS top FROM o WHERE false",
	"SELECT code FROM o UNION SELECT code FROM c", "SELECT code FROM o EXCEPT SELECT country FROM c", "SELECT n FROM o EXCEPT ALL SELECT grade FROM c",
	"SELECT n FROM o INTERSECT SELECT grade FROM c", "SELECT n FROM o INTERSECT ALL SELECT grade FROM c", "SELECT amount FROM o UNION SELECT NULL UNION SELECT 1 ORDER BY 1 DESC LIMIT 3",
	"SELECT * FROM (VALUES (1, 'x'), (2.5, NULL)) v(a, b)",
	"SELECT id FROM o WHERE EXISTS (SELECT 1 FROM c WHERE c.code = o.code)", "SELECT id FROM o WHERE NOT EXISTS (SELECT * FROM c WHERE c.code = o.code AND grade > n) OR id = 6",
	"SELECT id, n IN (SELECT grade FROM c) AS a, n NOT IN (SELECT grade FROM c WHERE grade > 1) AS b, n IN (SELECT grade FROM c WHERE false) AS d FROM o",
	"SELECT id FROM o WHERE code NOT IN (SELECT code FROM c)", "SELECT id, n IN (SELECT grade FROM c WHERE c.code = o.code) FROM o",
	"SELECT id, (SELECT count(*) FROM c WHERE c.code = o.code) AS a, (SELECT sum(grade) + 1 FROM c WHERE c.code = o.code AND country <> 'CH') AS b FROM o",
	"SELECT id, (SELECT country FROM c WHERE c.code = o.code AND grade > 0) FROM o", "SELECT id FROM o WHERE amount = (SELECT max(amount) FROM o)",
	"SELECT id, rank() OVER (ORDER BY amount DESC), sum(amount) OVER (ORDER BY n), count(*) OVER (PARTITION BY code) FROM o",
	"SELECT id, sum(n) OVER (ORDER BY id ROWS UNBOUNDED PRECEDING), lag(amount, 1, 0) OVER (PARTITION BY upper(code) ORDER BY id) FROM o WHERE id <> 3",
	"SELECT code, rank() OVER w, sum(sum(amount)) OVER () FROM o GROUP BY code WINDOW w AS (ORDER BY sum(amount) NULLS FIRST)",
	"SELECT DISTINCT ON (code) code, id FROM o ORDER BY code, id DESC", "SELECT id FROM o ORDER BY amount * -1, id DESC LIMIT 3 OFFSET 1", "SELECT id AS amount FROM o ORDER BY amount DESC",
}

func TestLoweredSQLGivesDuckDBsRows(t *testing.T) {
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false&autoload_known_extensions=false")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	asSQL := strings.NewReplacer("[", "(", "]", ")")
	if _, err := db.Exec("CREATE TABLE o(id, code, amount, n) AS VALUES " + asSQL.Replace(orderRows) + "; CREATE TABLE c(code, country, grade) AS VALUES " + asSQL.Replace(customerRows)); err != nil {
		t.Fatal(err)
	}
	for _, text := range lowerable {
		t.Run(text, func(t *testing.T) {
			got, result := evaluate(t, text)
			if slices.ContainsFunc(result.Diagnostics, func(d model.Diagnostic) bool { return d.Code == "unknown-lineage" }) {
				t.Error(result.Diagnostics)
			}
			want := askDuckDB(t, db, text)
			if task, _ := result.Plan.Task("script"); task.Exits[0].Order == nil {
				slices.Sort(got)
				slices.Sort(want)
			}
			if !slices.Equal(got, want) {
				t.Errorf("got %q, DuckDB gives %q", got, want)
			}
		})
	}
}

func TestSQLThatDoesNotLowerStillRuns(t *testing.T) {
	got, result := evaluate(t, "WITH RECURSIVE r(k) AS (SELECT 1 UNION ALL SELECT k + 1 FROM r WHERE k < CAST(param('least') AS int)) SELECT k, (SELECT count(*) FROM o) AS n FROM r")
	if slices.Sort(got); !slices.Equal(got, []string{"1.0000 7.0000", "2.0000 7.0000"}) || result.Diagnostics[0].Code != "unknown-lineage" {
		t.Errorf("got %q with %v", got, result.Diagnostics)
	}
}

func TestNamesKeepTheirSpelling(t *testing.T) {
	result := compileScript(t, `SELECT ID, o.amount AS Amount, n + 1 NextOne, code AS "Two Words", max(n) OVER (), 1, CAST(now() AS date) AS Date, n + amount - n AS N -- last
		FROM o`)
	want := []string{"Id", "Amount", "NextOne", "Two Words", "max", "column6", "Date", "N"}
	if got := result.Plan.Store("result").Schema.Names(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"SELECT amuont FROM o":                                              "Did you mean amount?",
		"SELECT * FROM orders":                                              "reads only its inputs",
		"SELECT code FROM o, c":                                             "more than one table",
		"SELECT * FROM o, c":                                                "two columns would be named code",
		"SELECT code, n FROM o GROUP BY code":                               "n has many values",
		"SELECT id FROM o UNION SELECT code FROM c":                         "cannot mix",
		"SELECT rank() FROM o":                                              "needs OVER",
		"SELECT 1; SELECT 2":                                                "exactly one SELECT",
		"SELECT * INTO copy FROM o":                                         "may only read",
		"WITH gone AS (DELETE FROM o RETURNING *) SELECT * FROM gone":       "may only read",
		"SELECT * FROM read_csv('other.csv')":                               "does not run",
		"SELECT id FROM o WHERE EXISTS (SELECT 1 FROM c WHERE c.cod = 'a')": "no column c.cod",
	} {
		if got := fmt.Sprint(compileScript(t, text).Diagnostics); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %q", text, got, want)
		}
	}
}

func TestActions(t *testing.T) {
	for text, want := range map[string][]plan.Action{
		"SELECT a AS b FROM t":                       nil,
		"SELECT s.id FROM s JOIN k ON k.id = s.k":    {plan.Joins},
		"SELECT a + 1 FROM t WHERE a > 0 ORDER BY a": {plan.Branches, plan.Manipulates},
	} {
		if got := sqlplan.Actions(text); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

package expr_test

import (
	"database/sql"
	"fmt"
	"math"
	"math/big"
	"testing"
	"time"

	"github.com/duckdb/duckdb-go/v2"

	"millrace/internal/expr"
	"millrace/internal/expr/exprtest"
)

func TestEveryFunctionAgreesWithDuckDB(t *testing.T) {
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false&autoload_known_extensions=false&ieee_floating_point_ops=false")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	for name, query := range exprtest.Tables(expr.DuckDB) {
		if _, err := db.Exec("CREATE TABLE " + name + " AS " + query); err != nil {
			t.Fatal(err)
		}
	}
	for _, trial := range exprtest.Trials(t, expr.DuckDB) {
		if err := trial.Check(ask(db, trial)); err != nil {
			t.Error(err)
		}
	}
}

func ask(db *sql.DB, trial exprtest.Trial) (answer []exprtest.Row, err error) {
	rows, err := db.Query("SELECT *, typeof(v) FROM (" + trial.SQL + ")")
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var place int64
		var scanned any
		var cause sql.NullString
		var typeName string
		if err := rows.Scan(&place, &scanned, &cause, &typeName); err != nil {
			return nil, err
		}
		if typeName != expr.SQLType(trial.Of) {
			return nil, fmt.Errorf("DuckDB gives %s for %s", typeName, trial.Of)
		}
		answer = append(answer, exprtest.Row{Place: place, Value: valueOf(scanned, trial.Of), Failure: cause.String})
	}
	return answer, rows.Err()
}

func valueOf(scanned any, of expr.Type) expr.Value {
	switch v := scanned.(type) {
	case int64:
		return expr.IntValue(v)
	case float64:
		if math.IsInf(v, 0) || math.IsNaN(v) {
			return expr.TextValue("not finite")
		}
		return expr.FloatValue(v)
	case string:
		return expr.TextValue(v)
	case bool:
		return expr.BoolValue(v)
	case duckdb.Decimal:
		if v.Value.CmpAbs(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(of.Precision)), nil)) >= 0 {
			return expr.TextValue("too many digits")
		}
		return expr.BigDecimalValue(v.Value, of)
	case time.Time:
		if value := expr.TimeValue(v, of.Kind); !value.IsNull() {
			return value
		}
		return expr.TextValue("outside the calendar")
	}
	return expr.Null
}

package db

import (
	"errors"
	"slices"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
)

// rowFault is a fault that lies with the rows being written, so that trying them again is no use.
type rowFault struct{ error }

func (f rowFault) Unwrap() error { return f.error }

// BlamesRows reports whether a write failed for what its rows hold: a constraint, a trigger or a value that does not fit.
func BlamesRows(err error) bool { return errors.As(err, new(rowFault)) }

// isAboutRows sorts a driver's error.
func isAboutRows(err error) bool {
	states := []string{"22", "23", "44", "45", "P0"} // bad data, a constraint, a view's check, and two that triggers raise
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		const tooBigForIndex = "54000"
		return len(failure.Code) == 5 && slices.Contains(states, failure.Code[:2]) || failure.Code == tooBigForIndex
	}
	if failure, ok := errors.AsType[*mysql.MySQLError](err); ok {
		const cut, noDefault, wrongValue, check = 1265, 1364, 1366, 3819
		return slices.Contains(states, string(failure.SQLState[:2])) || slices.Contains([]uint16{cut, noDefault, wrongValue, check}, failure.Number)
	}
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		const tooBig, constraint, mismatch = 18, 19, 20
		return slices.Contains([]int{tooBig, constraint, mismatch}, failure.Code()&0xff)
	}
	return false
}

// Package agreement holds the test that the views agree: for seeded random scenarios over every kind of task, the
// in-memory evaluator, the net's final marking, DuckDB, PostgreSQL and Spark give the same rows, counts and aborts.
package agreement

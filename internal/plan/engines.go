package plan

import (
	"fmt"
	"strings"
)

// Engine is what carries out a plan's processes. The empty one is DuckDB.
type Engine string

// The engines.
const (
	OnDuckDB   Engine = "duckdb"
	OnPostgres Engine = "postgres"
	OnSpark    Engine = "spark"
)

// AllEngines lists them, the default first.
var AllEngines = []Engine{OnDuckDB, OnPostgres, OnSpark}

// ParseEngine reads an engine's name as a user writes it.
func ParseEngine(name string) (Engine, error) {
	switch strings.ToLower(name) {
	case "", "duckdb":
		return OnDuckDB, nil
	case "postgres", "postgresql":
		return OnPostgres, nil
	case "spark":
		return OnSpark, nil
	}
	return "", fmt.Errorf("there is no engine %s; choose duckdb, postgres or spark", name)
}

// IsEmbedded reports whether the engine is the DuckDB inside Millrace.
func (e Engine) IsEmbedded() bool { return e == "" || e == OnDuckDB }

// Title is the product's name.
func (e Engine) Title() string {
	switch e {
	case OnPostgres:
		return "PostgreSQL"
	case OnSpark:
		return "Spark"
	}
	return "DuckDB"
}

// Engines is a scenario's settings for the engines that lie outside Millrace. They choose none.
type Engines struct {
	// Server is where the postgres engine works; nil leaves that to each process's stores.
	Server *Connection
	// Master is Spark's; "" is local[*].
	Master string
	// Conf is Spark's properties as the scenario has them. The engine decides which of them a file may set.
	Conf map[string]string
}

package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"millrace/internal/plan"
	"millrace/internal/run/db/dbtest"
)

var csvStore = regexp.MustCompile(`file: (\w+)\.csv`)

// onPostgres starts a server, and loads a table there from its other tables, and from files.
func onPostgres(s *setup) (broken []string, err error) {
	defer dbtest.Stop()
	address, err := dbtest.Serve(plan.Postgres)
	if err != nil {
		return nil, err
	}
	server := postgres{dir: filepath.Join(s.dir, "postgres"), address: address}
	rows := s.rows * 2 / 5
	if err := writeStar(server.dir, rows); err != nil {
		return nil, err
	}
	prepare := copyStar("TABLE")
	for _, dimension := range starTables[1:] {
		prepare = append(prepare, "ALTER TABLE "+dimension.name+" ADD PRIMARY KEY (code)")
	}
	if _, _, err := server.psql(append(prepare, "VACUUM (FREEZE, ANALYZE)")...); err != nil {
		return nil, err
	}
	url := fmt.Sprintf("postgres://%s:${env:%s}@%s/postgres", dbtest.User, dbtest.PasswordVariable, address)
	fromFiles := strings.Replace(scenarioStart, "driver: duckdb, path: millrace.duckdb", fmt.Sprintf("driver: postgres, url: %q", url), 1)
	fromTables := csvStore.ReplaceAllString(strings.Replace(fromFiles, "file: sales.csv", "connection: dw\n    table: sales", 1), "connection: dw, table: $1")
	for _, c := range []struct {
		load
		from, start string
		arrival     []string
	}{
		{tableSummary, "tables", fromTables, nil},
		{tableFacts, "tables", fromTables, nil},
		{tableFacts, "CSV files", fromFiles, copyStar("TEMPORARY TABLE")},
	} {
		found, err := duel{
			engine: "PostgreSQL", load: c.name + " from " + c.from, dir: server.dir, scenario: c.start + c.tasks,
			rows: rows, repeats: (s.repeats + 1) / 2, flags: []string{"--engine", "postgres"},
			clear: func() error {
				_, _, err := server.psql("DROP TABLE IF EXISTS result, reference", "CHECKPOINT")
				return err
			},
			byHand: func() (cost, error) {
				took, _, err := server.psql(append(append([]string{"BEGIN"}, c.arrival...), "CREATE TABLE reference AS "+c.query, "COMMIT")...)
				return took, err
			},
			sameRows: server.sameRows,
		}.fight(s)
		if err != nil {
			return nil, err
		}
		broken = append(broken, found...)
	}
	return broken, nil
}

// copyStar gives psql's commands that bring the files into new tables of a kind.
func copyStar(kind string) (commands []string) {
	for _, table := range starTables {
		commands = append(commands, fmt.Sprintf("CREATE %s %s (%s)", kind, table.name, table.columns),
			fmt.Sprintf(`\copy %s FROM '%[1]s.csv' (FORMAT csv, HEADER)`, table.name), "ANALYZE "+table.name)
	}
	return commands
}

type postgres struct{ dir, address string }

// psql runs commands in one session.
func (p postgres) psql(commands ...string) (cost, string, error) {
	host, port, _ := strings.Cut(p.address, ":")
	arguments := []string{"-XqAt", "-v", "ON_ERROR_STOP=1", fmt.Sprintf("host=%s port=%s dbname=postgres user=%s password='%s'", host, port, dbtest.User, dbtest.Password)}
	for _, command := range commands {
		arguments = append(arguments, "-c", command)
	}
	return measure(p.dir, "psql", arguments...)
}

func (p postgres) sameRows() (bool, error) {
	_, same, err := p.psql("SET work_mem = '1GB'", `SELECT (SELECT count(*) FROM result) = (SELECT count(*) FROM reference)
		AND EXISTS (TABLE result) AND NOT EXISTS (TABLE result EXCEPT ALL TABLE reference)`)
	return same == "t", err
}

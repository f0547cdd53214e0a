package edit

import (
	"path/filepath"
	"strings"

	"millrace/internal/plan"
	"millrace/model"
)

// OnServer reports whether a driver's databases are reached by a url, and are not files.
func OnServer(driver string) bool {
	return driver == string(plan.Postgres) || driver == string(plan.MySQL)
}

// DriverOf returns the driver that a file's name calls for, or "" if it is no database.
func DriverOf(path string) string {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".duckdb", ".ddb":
		return string(plan.DuckDB)
	case ".sqlite", ".sqlite3", ".db":
		return string(plan.SQLite)
	}
	return ""
}

// SetConnection adds or replaces a connection.
func SetConnection(s *model.Scenario, id string, settings model.Value) *model.Scenario {
	return addSection(s, "connections", id, settings)
}

// NewConnection adds a connection for a driver, and returns its id.
func NewConnection(s *model.Scenario, driver string) (*model.Scenario, string) {
	s, id := AddConnection(s)
	return SetDriver(s, id, driver), id
}

// SetDriver changes a connection's driver, and with it where its database is.
func SetDriver(s *model.Scenario, id, driver string) *model.Scenario {
	settings := Get(s, "connections", id).With("driver", model.Text(driver))
	if OnServer(driver) {
		if _, rest, isURL := strings.Cut(settings.Get("url").Text(), "://"); isURL {
			settings = settings.With("url", model.Text(driver+"://"+rest))
		}
		return SetConnection(s, id, settings.With("path", model.Value{}))
	}
	if path := settings.Get("path").Text(); path == "" || strings.TrimSuffix(path, filepath.Ext(path)) == "out/"+id {
		settings = settings.With("path", model.Text("out/"+id+"."+driver))
	}
	return SetConnection(s, id, settings.With("url", model.Value{}))
}

// ConnectFile returns the connection to a database file, adding one if there is none.
func ConnectFile(s *model.Scenario, driver, path string) (*model.Scenario, string) {
	relative := Relative(s, path)
	for _, e := range Get(s, "connections").Entries() {
		if e.Value.Get("path").Text() == relative {
			return s, e.Key
		}
	}
	id, _ := freshID(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), func(id string) bool { return present(Get(s, "connections", id)) })
	return SetConnection(s, id, model.Map(entry("driver", driver), entry("path", relative))), id
}

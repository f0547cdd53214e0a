package script

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"millrace/internal/expr"
)

// needFolder notes the folder of a local file that the script writes.
func (e *exporter) needFolder(path string) {
	if folder := filepath.Dir(path); filepath.IsAbs(path) && !slices.Contains(e.folders, folder) {
		if _, err := os.Stat(folder); err != nil && e.dialect == expr.DuckDB && folder != path {
			e.needFolder(folder) // DuckDB makes one level at a time
		}
		e.folders = append(e.folders, folder)
	}
}

// prepareFolders has DuckDB make the folders that are missing. psql cannot, and stops before it has changed anything.
func (e *exporter) prepareFolders() (text string) {
	for _, folder := range e.folders {
		if e.dialect == expr.Postgres {
			text += comment("This folder must exist.") + `\cd ` + psqlPath(strings.ReplaceAll(folder, `\`, `\\`)) + "\n"
		} else if _, err := os.Stat(folder); err != nil && e.dialect == expr.DuckDB {
			text += comment("Make a folder, by writing no rows to it.") +
				"COPY (SELECT 1 AS a, 1 AS b WHERE false) TO " + e.text(folder) + " (FORMAT csv, PARTITION_BY (a), OVERWRITE_OR_IGNORE);\n"
		}
	}
	return text
}

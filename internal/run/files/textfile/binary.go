package textfile

import (
	"bytes"
	"errors"
)

// binaries are the files that get taken for text, by the bytes that give them away.
var binaries = []struct {
	offset        int
	magic, advice string
}{
	{0, "PK\x03\x04", "a zip archive or a workbook; unpack an archive, and give a workbook the ending .xlsx or the store format: xlsx"},
	{0, "\xd0\xcf\x11\xe0", "an old Office file or one with a password; save a workbook again as .xlsx, with no password"},
	{0, "PAR1\x15", "Parquet; give it the ending .parquet, or the store format: parquet"},
	{0, "%PDF-", "a PDF document; export its table as CSV or xlsx"},
	{0, "SQLite format 3\x00", "a SQLite database; read it through a connection with driver: sqlite"},
	{8, "DUCK", "a DuckDB database; read it through a connection with driver: duckdb"},
}

func refuseBinary(head []byte) error {
	for _, b := range binaries {
		// Letters in the middle of a line prove nothing without a zero byte.
		if bytes.HasPrefix(head[min(b.offset, len(head)):], []byte(b.magic)) && (b.offset == 0 || bytes.IndexByte(head, 0) >= 0) {
			return errors.New("it is not a text file but " + b.advice)
		}
	}
	return nil
}

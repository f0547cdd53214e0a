package plan

import (
	"regexp"
	"slices"

	"millrace/internal/expr"
)

// Store is where rows rest. Exactly one of File, Connection, Inline and Event is set.
type Store struct {
	ID, Label string
	Line      int

	// Schema is the declared columns; else those of the flows that write the store; else those found in the source.
	// It is nil when unknown.
	Schema   Schema
	Declared bool
	Formats  []ColumnFormat // one for each declared column; use Format
	Key      []int

	// Target is set when the scenario writes the store. A target that does not exist yet is empty.
	Target bool
	// PerRound is set when a loop's parameter says where it is. The plan then has the place of one round.
	PerRound bool

	File *File

	Connection   *Connection
	Table, Query string // one of them, with a Connection; Table may be SCHEMA.TABLE

	Inline bool
	Rows   []Row

	// Event is set on a store whose rows are the records of the event at hand.
	Event bool
	// Events says how an event store finds its records. The Path of its sample events is "" when it has none.
	Events *File

	// Floor is set on the copy of a store that a watermarked scan reads.
	Floor *Floor
	// Beside is set on a keeper of watermarks, which counts as empty while that store does not exist.
	Beside *Store
}

// ColumnFormat says how a file spells one column.
type ColumnFormat struct {
	Path  string           // an XPath under the record, or a dotted path in JSON
	Date  *expr.DateFormat // nil: ISO, or a spelling that the file makes plain
	Width int              // characters, in fixed-width text
}

// FileFormat is the syntax of a file.
type FileFormat string

// The formats.
const (
	CSV        FileFormat = "csv"
	FixedWidth FileFormat = "fixed-width"
	Workbook   FileFormat = "xlsx"
	XML        FileFormat = "xml"
	JSON       FileFormat = "json"
	JSONLines  FileFormat = "jsonl"
	Parquet    FileFormat = "parquet"
)

// File is a store's file, or its files when the path holds a *. Settings left at zero are detected.
type File struct {
	Path      string // absolute, with parameters filled in; only * is a wildcard
	Shown     string // the path as the scenario has it, for messages
	Format    FileFormat
	Gzip      bool
	Separator string
	Encoding  string
	Decimal   string // "." or ","
	Skip      *int   // lines above the header
	Sheet     string
	Record    string // the XPath of an XML record, or the dotted path of a JSON list
	Nulls     []string

	Headerless bool // CSV: no row holds the names, so columns go by position
	Loose      bool // CSV: surplus cells are passed over, and missing ones and "" are NULL
}

var uri = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]+://`)

// IsURI reports whether a path starts with a scheme, such as hdfs://.
func IsURI(path string) bool { return uri.MatchString(path) }

// IsRemote reports whether Path is a URI of a Hadoop file system, which only Spark reaches.
func (f *File) IsRemote() bool { return IsURI(f.Path) }

// Driver is a kind of database.
type Driver string

// The drivers.
const (
	DuckDB   Driver = "duckdb"
	SQLite   Driver = "sqlite"
	Postgres Driver = "postgres"
	MySQL    Driver = "mysql"
)

// Connection is a database.
type Connection struct {
	ID     string
	Driver Driver
	Path   string // DuckDB and SQLite: absolute
	// URL still holds its ${env:NAME} references, so that no plan holds a secret. They are filled in on connecting.
	URL string
	// Snapshot is set on the copy by which PostgreSQL is read as another transaction sees it.
	Snapshot string
}

// Name returns the label, or the id when there is none.
func (s *Store) Name() string { return labelOr(s.Label, s.ID) }

// Format returns how a file spells column i.
func (s *Store) Format(i int) ColumnFormat {
	if i < len(s.Formats) {
		return s.Formats[i]
	}
	return ColumnFormat{}
}

// SameData reports whether two stores are one file or one table under two ids.
func (s *Store) SameData(other *Store) bool {
	switch {
	case s == other:
		return true
	case s.File != nil && other.File != nil:
		return s.File.Path == other.File.Path && s.File.Sheet == other.File.Sheet
	case s.Table != "" && s.Table == other.Table:
		a, b := s.Connection, other.Connection
		return a.Driver == b.Driver && a.Path == b.Path && a.URL == b.URL
	}
	return false
}

// WriteMode is how rows change a store.
type WriteMode string

// The modes. Type 2 history is lowered to an Update and an Append.
const (
	Append  WriteMode = "append"
	Replace WriteMode = "replace"
	Upsert  WriteMode = "upsert" // update the rows whose key is there, append the others
	Update  WriteMode = "update"
	Delete  WriteMode = "delete"
)

// Write changes a store when its process commits.
type Write struct {
	Task  *Task
	Store *Store
	Mode  WriteMode
	In    Op

	// Columns gives, for each of In's first len(Columns) columns, its position in the store's schema; the types are
	// equal. Any later column of In is a hidden sort key. Store columns not named are NULL in a new row and
	// untouched in an updated one.
	Columns []int
	// Key holds positions in In. NULL keys are equal. For Upsert and Update an Assert has made sure that no key repeats.
	Key []int
	// Order is the order of the rows in a file, when the flow has one. It is total.
	Order []SortKey
}

// Sets lists the positions in In of the columns that an Update or an Upsert assigns.
func (w *Write) Sets() []int {
	var sets []int
	for i := range w.Columns {
		if !slices.Contains(w.Key, i) {
			sets = append(sets, i)
		}
	}
	return sets
}

// IsKeyed reports whether the write finds rows of the store by their key.
func (w *Write) IsKeyed() bool { return w.Mode != Append && w.Mode != Replace }

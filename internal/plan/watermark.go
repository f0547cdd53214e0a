package plan

import (
	"fmt"
	"hash/crc32"
	"path/filepath"
	"strings"

	"millrace/internal/expr"
)

// Watermark makes a Scan give only the records that no committed run has given. Package watermark says which those are.
type Watermark struct {
	Column int // among the scan's columns
	// Task, Source and Round tell the mark from the others of its target. Round holds the parameters that choose
	// which rows the task stands for, as "f=a.csv".
	Task, Source, Round string
	Per                 []string // the names in Round
	Scenario            string   // the name of its file, since several may load one target
	// OutlastsRows has the mark hold though its target has been emptied.
	OutlastsRows bool
	// Home is the write that the mark commits with, and Keeper the store beside that write's which holds the mark.
	// They are nil in a process that has no sound write, where every record is new.
	Home   *Write
	Keeper *Store
	// Spares are this watermark with each other write of the process as its Home, which one may have been earlier.
	Spares []*Watermark
	// Peers are the ids of the scenario's tasks that have a watermark.
	Peers []string
}

// Floor lets a database leave out the rows whose value in a column is less than Value. It may give them all the same.
type Floor struct {
	Column Column
	Value  expr.Value
}

// MarkSchema is the columns of a Keeper.
var MarkSchema = Schema{
	{Name: "format", Type: expr.IntType}, {Name: "task", Type: expr.TextType}, {Name: "source", Type: expr.TextType},
	{Name: "round", Type: expr.TextType}, {Name: "mark_column", Type: expr.TextType}, {Name: "mark_value", Type: expr.TextType},
	{Name: "seen", Type: expr.TextType},
}

// KeepWith has the mark commit with a write.
func (w *Watermark) KeepWith(home *Write) {
	target := home.Store
	keeper := &Store{ID: "the watermarks of " + target.ID, Schema: MarkSchema, Declared: true, Target: true, Connection: target.Connection}
	if home.Mode != Replace {
		keeper.Beside = target
	}
	if file := target.File; file != nil {
		beside := func(path string) string {
			return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".marks")
		}
		keeper.File = &File{Path: beside(file.Path), Shown: beside(file.Shown), Format: JSONLines}
	} else {
		keeper.Table = markTable(target.Table)
	}
	w.Home, w.Keeper = home, keeper
}

const markSuffix = "_millrace_marks"

// IsMarkTable reports whether a table's name is that of a Keeper.
func IsMarkTable(name string) bool { return strings.HasSuffix(strings.ToLower(name), markSuffix) }

func markTable(table string) string {
	const longest, sum = 63, 9 // PostgreSQL's limit, and the length of what keeps cut names apart
	start := strings.Index(table, ".") + 1
	if room := longest - len(markSuffix); len(table)-start > room {
		table = fmt.Sprintf("%s_%08x", strings.ToValidUTF8(table[:start+room-sum], ""), crc32.ChecksumIEEE([]byte(strings.ToLower(table))))
	}
	return table + markSuffix
}

// MarkedScan returns the task's scan that has a watermark, or nil.
func (t *Task) MarkedScan() *Scan {
	if t.Class != DataInput {
		return nil
	}
	for _, op := range t.Ops() {
		if scan, ok := op.(*Scan); ok && scan.Mark != nil {
			return scan
		}
	}
	return nil
}

// KeptScans lists the scans whose marks move when the process commits.
func (p *Process) KeptScans() []*Scan {
	var scans []*Scan
	for _, task := range p.Tasks {
		if scan := task.MarkedScan(); scan != nil && scan.Mark.Keeper != nil {
			scans = append(scans, scan)
		}
	}
	return scans
}

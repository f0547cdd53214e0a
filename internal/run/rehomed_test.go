package run

import (
	"strings"
	"testing"
)

func TestARenamedTaskDoesNotReadEverythingAgain(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	stores := incrementalStores("{file: out/dst.csv}")
	f.loads(f.compile(stores, strings.ReplaceAll(incremental, "read", "fetch")), "2024-01-01,1", "1")
	p := f.compile(stores, incremental)
	f.aborts(p, `2024-01-01 for the task "fetch"`)
	f.must(SetMark(f.Context(), scanOfRead(p), "2024-01-01"))
	f.loads(p, "2024-01-01,1 2024-01-02,2", "1 2")
}

func TestASecondReaderOfAStoreStartsItsOwnMark(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	stores := incrementalStores("{connection: dw, table: dst}")
	f.loads(f.compile(stores, incremental), "2024-01-01,1", "1")
	f.loads(f.compile(stores, incremental+`
		again: {kind: input, store: src, watermark: day}
		more: {kind: output, from: again, store: dst, mode: append}`), "2024-01-01,1", "1 1")
}

func TestAMarkStaysWithItsTargetWhenAnOutputIsAdded(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	stores := incrementalStores("{file: out/dst.csv}")
	f.loads(f.compile(stores, incremental), "2024-01-01,1", "1")
	p := f.compile(stores+"\ncopy: {connection: dw, table: copy}", incremental+"\nalso: {kind: output, from: check, store: copy, mode: append}")
	f.loads(p, "2024-01-01,1 2024-01-02,2", "1 2")
	f.loads(p, "2024-01-01,1 2024-01-02,2 2024-01-03,3", "1 2 3")
	kept, _, err := Marks(f.Context(), scanOfRead(p))
	f.must(err)
	f.equal(kept.Home.Store.ID, "dst")
	f.must(SetMark(f.Context(), scanOfRead(p), "2024-01-04"))
	f.loads(p, "2024-01-04,4 2024-01-05,5", "1 2 3 5")
}

func TestTablesOfMarksAreNotListed(t *testing.T) {
	t.Parallel()
	for _, connection := range []string{"dw", "lite"} {
		f := newFolder(t)
		p := f.compile(incrementalStores("{connection: "+connection+", table: dst}"), incremental)
		f.loads(p, "2024-01-01,1", "1")
		tables, err := Tables(f.Context(), p.Store("dst").Connection)
		f.must(err)
		f.equal(strings.Join(tables, " "), "dst")
	}
}

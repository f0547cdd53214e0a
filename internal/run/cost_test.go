package run

import (
	"fmt"
	"strings"
	"testing"

	"millrace/internal/plan"
	"millrace/internal/run/sqlgen"
)

func TestCountsAndErrorExitsCostNoPassAndNoCopy(t *testing.T) {
	f := newFolder(t)
	f.put("in.csv", "id,k\n")
	p := f.compile(`source: {file: in.csv, columns: {id: int, k: int}}
		names: {columns: {k: int, name: text}, rows: [[1, one]]}
		target: {connection: dw, table: t}
		unread: {connection: dw, table: unread}
		strays: {file: strays.csv}`, `read: {kind: input, store: source}
		first: {kind: output, from: read.error, store: unread}
		some: {kind: filter, from: read, where: id > 0}
		named: {kind: lookup, from: some, store: names, match: {k: k}, take: {name: name}}
		log: {kind: output, from: named.missing, store: strays}
		write: {kind: output, from: named, store: target}`)
	run := &transaction{process: p.Processes[0], session: newSession(t.Context(), 0)}
	defer run.close()
	f.must(run.begin())
	request, _ := run.request()
	e, err := run.prepare(request, run.changes)
	f.must(err)
	var outline []string
	for _, statement := range e.program.Statements {
		var reads []string
		for _, hook := range statement.Hooks {
			if scan, ok := hook.Op.(*plan.Scan); ok && hook.Kind == sqlgen.Read {
				reads = append(reads, scan.Store.ID)
			}
		}
		outline = append(outline, fmt.Sprintf("%s reads %v copies %t", statement.Task.ID, reads, statement.Into != ""))
	}
	f.equal(strings.Join(outline, "; "),
		"named reads [names] copies true; write reads [source] copies false; first reads [] copies false; log reads [] copies false")
}

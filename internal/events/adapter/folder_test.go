package adapter

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"millrace/internal/event"
	"millrace/internal/plan"
)

// inbox is a folder adapter on a clock that the test turns.
type inbox struct {
	*folder
	*sink
	t *testing.T
}

func newInbox(t *testing.T, dir string) inbox {
	s := &sink{}
	return inbox{opened(t, plan.Adapter{Kind: plan.FolderAdapter, Path: dir}, Host{Publisher: s}).(*folder), s, t}
}

func (in inbox) put(name, text string) {
	must(in.t, os.WriteFile(filepath.Join(in.dir, name), []byte(text), 0o600))
}

// pass looks now, and goes on looking for a time.
func (in inbox) pass(d time.Duration) {
	in.t.Helper()
	must(in.t, in.sweep(in.t.Context(), 0))
	for range d / quietTime {
		must(in.t, in.sweep(in.t.Context(), quietTime))
	}
}

func (in inbox) wantFiles(pattern string, want int) {
	in.t.Helper()
	if found, _ := filepath.Glob(filepath.Join(in.dir, pattern)); len(found) != want {
		in.t.Fatalf("%s matches %q, want %d", pattern, found, want)
	}
}

func TestFilesGoInNameOrderOnceQuiet(t *testing.T) {
	in := newInbox(t, t.TempDir())
	for _, name := range []string{"b.xml", "a.xml", "c", ".d.xml", "e.xml.PART", "f.tmp", "~$g.xml", "h.xml~"} {
		in.put(name, "<E/>")
	}
	in.pass(0)
	in.wantOrigins(t)
	in.pass(quietTime)
	in.wantOrigins(t, "a.xml", "b.xml", "c")
	in.wantFiles("taken/*/*", 3)
	in.wantFiles("[abc]*", 0)
	in.wantFiles(ticketsName, 0)
}

func TestAPausedWriterIsWaitedFor(t *testing.T) {
	in := newInbox(t, t.TempDir())
	in.put("1.xml", "<E>")
	in.put("2.xml", "<E/>")
	in.pass(tornTime - time.Second)
	in.wantOrigins(t)
	in.put("1.xml", "<E></E>")
	in.pass(quietTime)
	in.wantOrigins(t, "1.xml", "2.xml")
	if m := in.all()[0]; m.Fault != "" || string(m.Body) != "<E></E>" {
		t.Errorf("got %+v", m)
	}
}

func TestBadFilesFailInTheirTurn(t *testing.T) {
	in := newInbox(t, t.TempDir())
	in.put("1.xml", "<E><Order Cust")
	in.put("2.xml", "<E>"+strings.Repeat("x", event.MaxBytes)+"</E>")
	in.put("3.xml", "")
	in.put("4.xml", `<E type="`+event.TickType+`"/>`)
	in.put("5.json", `{"type": "A"}`)
	in.pass(tornTime)
	in.wantOrigins(t, "1.xml", "2.xml", "3.xml", "4.xml", "5.json")
	for i, m := range in.all() {
		if (m.Fault != "") != (i < 4) || i == 1 && m.Fault != event.ErrTooLarge.Error() {
			t.Errorf("%s has the fault %q", m.Origin, m.Fault)
		}
	}
	in.wantFiles("refused/*/*", 4)
}

func TestAFileThatNeverEndsIsOvertaken(t *testing.T) {
	in := newInbox(t, t.TempDir())
	in.put("2.xml", "<E/>")
	for i := range int(stuckTime/quietTime) + 1 {
		in.wantOrigins(t)
		in.put("1.xml", "<E>"+strings.Repeat("x", i))
		must(t, in.sweep(t.Context(), quietTime))
	}
	in.wantOrigins(t, "2.xml")
	if err := in.watch.stuck(); err == nil || !strings.Contains(err.Error(), "1.xml") {
		t.Errorf("got %v", err)
	}
	in.put("1.xml", "<E/>")
	in.pass(quietTime)
	in.wantOrigins(t, "2.xml", "1.xml")
}

func TestEverEarlierNamesStarveNoFile(t *testing.T) {
	for _, count := range []int{4, 20} {
		in := newInbox(t, t.TempDir())
		for i := range count {
			in.put(fmt.Sprint(99-i), "<E/>")
			must(t, in.sweep(t.Context(), quietTime))
		}
		if count == 4 { // a burst is put in order
			in.pass(quietTime)
			in.wantOrigins(t, "96", "97", "98", "99")
		}
		in.wantFiles("99", 0)
	}
}

func TestAFileOpenForWritingNeverFails(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells")
	}
	in := newInbox(t, t.TempDir())
	file, err := os.Create(filepath.Join(in.dir, "1.xml"))
	must(t, err)
	in.pass(2 * stuckTime)
	in.wantOrigins(t)
	_, err = file.WriteString("<E/>")
	must(t, errors.Join(err, file.Close()))
	in.pass(quietTime)
	in.wantOrigins(t, "1.xml")
}

func TestAKillBeforeTheMoveKeepsTheKey(t *testing.T) {
	first := newInbox(t, t.TempDir())
	first.put("1.xml", "<E/>")
	first.put("2.xml", "<E/>")
	var keys []string
	var ticketsThen []byte
	first.answer = func(messages []Message) (int, error) {
		keys = []string{messages[0].Key, messages[1].Key}
		ticketsThen, _ = os.ReadFile(first.tickets.path())
		return 1, errors.New("killed")
	}
	first.pass(0)
	if first.sweep(t.Context(), quietTime) == nil {
		t.Fatal("the error was lost")
	}
	first.wantFiles("2.xml", 1)
	must(t, first.Close())
	// So it died between the two moves. Then the first file is sent again, equal even in its time.
	first.put(ticketsName, string(ticketsThen))
	moved, _ := filepath.Glob(filepath.Join(first.dir, "taken/*/1.xml"))
	must(t, os.Link(moved[0], filepath.Join(first.dir, "1.xml")))

	second := newInbox(t, first.dir)
	second.pass(quietTime)
	second.wantOrigins(t, "1.xml", "2.xml")
	if got := second.all(); got[0].Key == keys[0] || got[1].Key != keys[1] || keys[0] == keys[1] {
		t.Errorf("the keys were %q, and now %+v", keys, got)
	}
	second.wantFiles("taken/*/*", 3)
	second.wantFiles(ticketsName, 0)
}

func TestAFileReplacedWhilePublishedIsAnotherEvent(t *testing.T) {
	in := newInbox(t, t.TempDir())
	in.put("1.xml", "<A/>")
	in.answer = func([]Message) (int, error) { in.put("1.xml", "<Second/>"); in.answer = nil; return 1, nil }
	in.pass(3 * quietTime)
	if got := in.all(); len(got) != 2 || string(got[1].Body) != "<Second/>" || got[0].Key == got[1].Key {
		t.Errorf("got %+v", got)
	}
}

func TestDrainTakesBatchesAndWaitsForRoom(t *testing.T) {
	in := newInbox(t, t.TempDir())
	var names []string
	for i := range 2*batchEvents + 1 {
		names = append(names, fmt.Sprintf("%04d.xml", i))
		in.put(names[i], "<E/>")
	}
	in.answer = func([]Message) (int, error) { in.answer = nil; return 7, ErrBehind }
	must(t, in.Drain(t.Context()))
	if in.wantOrigins(t, names...); in.calls != 4 {
		t.Errorf("%d calls for three batches and one refusal", in.calls)
	}
	in.wantFiles("*.xml", 0)
}

func TestFoldersThatMustNotBeWatched(t *testing.T) {
	busy, own := newInbox(t, t.TempDir()).dir, t.TempDir()
	for path, want := range map[string]string{busy: "another adapter", own: "the scenario's own files"} {
		if _, err := Open(t.Context(), &plan.Adapter{Kind: plan.FolderAdapter, Path: path}, Host{Dir: own}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

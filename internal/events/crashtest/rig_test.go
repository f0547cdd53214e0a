//go:build unix

package crashtest

import (
	"errors"
	"flag"
	"hash/fnv"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"millrace/internal/cli"
	"millrace/internal/run/db/dbtest"
)

var seed = flag.Uint64("seed", 1, "of the events and the kills")

// childVariable makes the test binary the program, without its window.
const childVariable = "MILLRACE_TEST_PROGRAM"

// patience only keeps a fault from hanging the tests.
const patience = 90 * time.Second

func TestMain(m *testing.M) {
	if os.Getenv(childVariable) != "" {
		go func() { // die with the tests
			_, _ = io.Copy(io.Discard, os.Stdin)
			os.Exit(9)
		}()
		os.Exit(cli.Main(os.Args[1:], func(string) error { return errors.New("there is no display") }))
	}
	m.Run()
	dbtest.Stop()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// rig is a scenario in a folder, and the program that is running on it.
type rig struct {
	*testing.T
	random        *rand.Rand
	dir, address  string
	first, second *target
	web           *http.Client

	program *exec.Cmd
	exited  chan struct{}
}

func newRig(t *testing.T, first, second *target) *rig {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, listener.Close())
	name := fnv.New64()
	_, _ = name.Write([]byte(t.Name()))
	r := &rig{
		T: t, random: rand.New(rand.NewPCG(*seed, name.Sum64())), dir: t.TempDir(), address: listener.Addr().String(), first: first, second: second,
		web: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: customers}, Timeout: patience},
	}
	t.Cleanup(func() {
		if r.program != nil {
			r.kill()
		}
		if t.Failed() {
			log := r.read("log")
			t.Logf("the program said:\n%s", log[max(0, len(log)-3000):])
		}
	})
	r.draw("", "")
	return r
}

// draw writes the scenario, with a line for a broker and one for a second adapter.
func (r *rig) draw(broker, adapter string) {
	connections, second := "first: "+r.first.connection, "first"
	if r.second != r.first {
		connections, second = connections+", second: "+r.second.connection, "second"
	}
	text := strings.NewReplacer("{connections}", connections, "{second}", second, "{broker}", broker, "{listen}", r.address, "{adapter}", adapter).Replace(design)
	check(r.T, os.WriteFile(filepath.Join(r.dir, "s.etl.yaml"), []byte(text), 0o666))
}

func (r *rig) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(r.dir, name))
	return string(text)
}

// launch starts a command on the scenario. It prints to the files output and log.
func (r *rig) launch(command string, flags ...string) {
	self, err := os.Executable()
	check(r.T, err)
	output, err := os.Create(filepath.Join(r.dir, "output"))
	check(r.T, err)
	log, err := os.OpenFile(filepath.Join(r.dir, "log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o666)
	check(r.T, err)
	program, exited := exec.Command(self, append([]string{command, "s.etl.yaml"}, flags...)...), make(chan struct{})
	program.Dir, program.Stdout, program.Stderr = r.dir, output, log
	program.Env = append(os.Environ(), childVariable+"=1", "XDG_STATE_HOME="+r.dir, "TMPDIR="+r.dir)
	_, err = program.StdinPipe()
	check(r.T, err)
	check(r.T, errors.Join(program.Start(), output.Close(), log.Close()))
	go func() { _ = program.Wait(); close(exited) }()
	r.program, r.exited = program, exited
}

// start launches the container and waits until it answers.
func (r *rig) start(flags ...string) {
	r.launch("serve", flags...)
	r.await("the container to answer", func() bool { return r.get("/metrics") != "" })
}

func (r *rig) kill() {
	_ = r.program.Process.Kill()
	<-r.exited
}

func (r *rig) exitStatus() int {
	r.Helper()
	select {
	case <-r.exited:
	case <-time.After(patience):
		_ = r.program.Process.Signal(syscall.SIGQUIT) // puts its stacks in the log
		<-r.exited
		r.Fatal("the program does not end")
	}
	return r.program.ProcessState.ExitCode()
}

func (r *rig) terminate() {
	r.Helper()
	check(r.T, r.program.Process.Signal(syscall.SIGTERM))
	if status := r.exitStatus(); status != 0 {
		r.Fatalf("SIGTERM gave the exit status %d", status)
	}
}

func (r *rig) await(what string, happened func() bool) {
	r.Helper()
	for deadline := time.After(patience); !happened(); {
		select {
		case <-r.exited:
			r.Fatalf("the program ended (%s) while the test waited for %s", r.program.ProcessState, what)
		case <-deadline:
			r.Fatalf("gave up waiting for %s\n%s", what, r.get("/metrics"))
		case <-time.After(3 * time.Millisecond):
		}
	}
}

func (r *rig) get(path string) string {
	response, err := r.web.Get("http://" + r.address + path)
	if err != nil {
		return ""
	}
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

// metric sums the series of a name.
func (r *rig) metric(name string) (sum int) {
	for line := range strings.Lines(r.get("/metrics")) {
		if strings.HasPrefix(line, name+" ") || strings.HasPrefix(line, name+"{") {
			fields := strings.Fields(line)
			value, err := strconv.ParseFloat(fields[len(fields)-1], 64)
			check(r.T, err)
			sum += int(value)
		}
	}
	return sum
}

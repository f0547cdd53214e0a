//go:build unix

package spark_test

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/run/spark"
)

// answersOnce plays spark-sql as far as its first script.
const answersOnce = `read a; read b; printf 'spark-sql (default)> millrace.done.1\t\nmillrace.end.1\t\n'; read a; read b; `

// withLauncher makes a folder with a source and a target, and has a shell script stand for spark-sql.
func withLauncher(t *testing.T, script string) (f folder, work string) {
	f = newFolder(t, "plain", map[string]string{"in.csv": "id\n1\n", "good.parquet": "old"})
	home, work := t.TempDir(), t.TempDir()
	f.must(os.Mkdir(filepath.Join(home, "bin"), 0o777))
	if script != "" {
		f.must(os.WriteFile(filepath.Join(home, "bin", "spark-sql"), []byte("#!/bin/sh\n"+script), 0o777))
	}
	t.Setenv("SPARK_HOME", home)
	t.Setenv("TMPDIR", work)
	return f, work
}

func (f folder) fails(ctx context.Context, master string) error {
	report := run.Run(ctx, f.compile("in: {file: in.csv}"+good, copyAll), run.Options{Engine: plan.OnSpark, Master: master})
	if report.Status == run.Committed || f.get("good.parquet") != "old" || len(f.listing()) != 3 {
		f.Errorf("the run is %s, and leaves %v", report.Status, f.listing())
	}
	return report.Err
}

func TestFailuresNameTheCure(t *testing.T) {
	for name, c := range map[string]struct{ script, cure string }{
		"no launcher": {"", "has no bin/spark-sql"},
		"no Java":     {"echo JAVA_HOME is not set >&2; exit 1", "install Java"},
		"killed":      {answersOnce + "exit 137", "Spark ended without a word"},
		"lost master": {answersOnce + "echo 'WARN Connection to h:7077 failed; waiting for master to reconnect...'; sleep 600", "was lost; see that it is running"},
		"no workers":  {answersOnce + "yes 'WARN Initial job has not accepted any resources' | head -n 8; sleep 600", "no worker of spark://"},
		"statement": {answersOnce + `printf 'org.apache.spark.SparkException: [SOME_CLASS] It broke. SQLSTATE: 1\n\tat org.apache.X(X.scala:1)\nmillrace.end.2\t\n'; cat`,
			"Spark failed: It broke. Spark's log is "},
	} {
		t.Run(name, func(t *testing.T) {
			f, _ := withLauncher(t, c.script)
			master, err := net.Listen("tcp", "127.0.0.1:0")
			f.must(err)
			defer func() { _ = master.Close() }()
			err = f.fails(t.Context(), "spark://"+master.Addr().String())
			if f.says(err, c.cure); t.Failed() || c.script == "" {
				return
			}
			log := regexp.MustCompile(`log is (\S+)`).FindStringSubmatch(err.Error())
			if _, missing := os.Stat(log[1]); missing != nil || strings.Contains(err.Error(), "org.apache") {
				t.Errorf("%v (its log: %v)", err, missing)
			}
		})
	}
}

func TestRefusedMaster(t *testing.T) {
	f, _ := withLauncher(t, "exit 1")
	master, err := net.Listen("tcp", "127.0.0.1:0")
	f.must(err)
	f.must(master.Close())
	f.says(f.fails(t.Context(), "spark://"+master.Addr().String()), "refused the connection; start it")
}

func TestCancelEndsTheGroup(t *testing.T) {
	note := filepath.Join(t.TempDir(), "child")
	f, work := withLauncher(t, answersOnce+"sleep 600 & echo $! > '"+note+"'; wait")
	ctx, cancel := context.WithCancel(t.Context())
	child := make(chan int, 1)
	go func() {
		defer cancel()
		for ; ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
			text, _ := os.ReadFile(note)
			if id, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil {
				child <- id
				return
			}
		}
	}()
	if err := f.fails(ctx, ""); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	// The child held the launcher's output, so it has ended, though it may not have been reaped.
	id := <-child
	if status, _ := os.ReadFile("/proc/" + strconv.Itoa(id) + "/cmdline"); syscall.Kill(id, 0) == nil && len(status) > 0 {
		t.Errorf("the launcher's child lives on")
	}
	if left, _ := os.ReadDir(work); len(left) > 0 {
		t.Errorf("it leaves %v", left)
	}
}

func TestSettingsAreVetted(t *testing.T) {
	f := folder{T: t}
	f.must(spark.Vet(plan.Engines{Master: "k8s://https://host:443", Conf: map[string]string{"spark.executor.memory": "4g"}}))
	f.says(spark.Vet(plan.Engines{Master: "host:7077"}), "not a Spark master")
	for _, name := range []string{"spark.jars", "spark.driver.extraJavaOptions", "spark.sql.extensions", "spark.sql.ansi.enabled"} {
		f.says(spark.Vet(plan.Engines{Conf: map[string]string{name: "x"}}), name, "spark-defaults.conf")
	}
}

func TestRefusalsNameTheTask(t *testing.T) {
	f := newFolder(t, "plain", nil)
	p := f.compile(`
		in:   {file: in.json, columns: {id: int}}
		good: {connection: dw, table: good}
		bad:  {file: bad.csv, encoding: windows-1252}`, readWithErrors)
	reasons := map[string]error{}
	for _, refusal := range spark.Refusals(p, plan.Engines{}) {
		reasons[refusal.Task.ID] = refusal
	}
	f.says(reasons["read"], "use JSON Lines")
	f.says(reasons["keep"], "good is in a database")
	f.says(reasons["log"], "only UTF-8")
}

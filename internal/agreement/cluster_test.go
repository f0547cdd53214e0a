package agreement

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
	"time"
)

const workerMemory = "600m"

// cluster is a standalone Spark master and its workers, on the loopback address.
type cluster struct {
	master  string
	folders []string // in which each worker keeps its executors' logs
}

// startCluster returns when the master knows all the workers. Each has one core, and they end with the test.
func startCluster(t *testing.T, workers int) cluster {
	anyPort := []string{"--host", "127.0.0.1", "--port", "0", "--webui-port", "0"}
	master := startDaemon(t, "org.apache.spark.deploy.master.Master", anyPort...)
	c := cluster{master: master.await(t, `Starting Spark master at (spark://\S+)`)}
	var started []daemon
	for range workers {
		folder := t.TempDir()
		c.folders = append(c.folders, folder)
		arguments := append([]string{"--cores", "1", "--memory", workerMemory, "--work-dir", folder}, anyPort...)
		started = append(started, startDaemon(t, "org.apache.spark.deploy.worker.Worker", append(arguments, c.master)...))
	}
	for _, worker := range started {
		worker.await(t, `Successfully registered with master (\S+)`)
	}
	return c
}

// finishedTasks counts them for each worker.
func (c cluster) finishedTasks(t *testing.T) []int {
	counts := make([]int, len(c.folders))
	for i, folder := range c.folders {
		logs, _ := filepath.Glob(filepath.Join(folder, "app-*", "*", "stderr"))
		for _, path := range logs {
			log, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			counts[i] += bytes.Count(log, []byte("Finished task"))
		}
	}
	return counts
}

type daemon struct {
	log    string
	exited chan struct{}
}

func startDaemon(t *testing.T, class string, arguments ...string) daemon {
	dir := t.TempDir()
	d := daemon{filepath.Join(dir, "log"), make(chan struct{})}
	log, err := os.Create(d.log)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = log.Close() }()
	command := exec.CommandContext(t.Context(), filepath.Join(os.Getenv("SPARK_HOME"), "bin", "spark-class"), append([]string{class}, arguments...)...)
	command.Dir, command.Stdout, command.Stderr = dir, log, log
	command.Env = append(os.Environ(), "SPARK_LOCAL_IP=127.0.0.1", "SPARK_LOCAL_DIRS="+dir, "SPARK_DAEMON_MEMORY=256m",
		"SPARK_DAEMON_JAVA_OPTS=-Dspark.master.rest.enabled=false", "JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1") // which executors inherit
	// A worker that is asked to end takes its executors with it.
	command.Cancel, command.WaitDelay = func() error { return command.Process.Signal(syscall.SIGTERM) }, 30*time.Second
	if err := command.Start(); err != nil {
		t.Fatalf("%v; make test-spark installs Spark and sets SPARK_HOME", err)
	}
	go func() {
		_ = command.Wait()
		close(d.exited)
	}()
	t.Cleanup(func() { <-d.exited })
	return d
}

// await returns the first group of a pattern, once the log has it.
func (d daemon) await(t *testing.T, pattern string) string {
	wanted, deadline := regexp.MustCompile(pattern), time.After(5*time.Minute)
	for {
		log, _ := os.ReadFile(d.log)
		if found := wanted.FindSubmatch(log); found != nil {
			return string(found[1])
		}
		select {
		case <-d.exited:
			t.Fatalf("Spark ended before it said %q:\n%s", pattern, log)
		case <-deadline:
			t.Fatalf("Spark has not said %q:\n%s", pattern, log)
		case <-time.After(100 * time.Millisecond):
		}
	}
}

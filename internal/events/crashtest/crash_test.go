//go:build unix

package crashtest

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	orderCount = 3000
	kills      = 5
)

// The counters by which a kill is aimed: at events on their way into the queue, or out of it.
const (
	accepted = "millrace_events_received_total"
	handled  = "millrace_events_handled_total"
)

func TestKillsLeaveTheSequentialResult(t *testing.T) {
	for _, c := range []struct {
		name          string
		source        func(*rig) *source
		first, second func(*testing.T) *target
	}{
		{"HTTP into DuckDB", overHTTP, duckDB, nil},
		{"folder into DuckDB", throughFolder, duckDB, nil},
		{"NATS into DuckDB", overNATS(false), duckDB, nil},
		{"own broker into PostgreSQL", overNATS(true), postgres, nil},
		{"HTTP into DuckDB then PostgreSQL", overHTTP, duckDB, postgres},
		{"NATS into PostgreSQL then DuckDB", overNATS(false), postgres, duckDB},
	} {
		t.Run(c.name, func(t *testing.T) {
			first := c.first(t)
			second := first
			if c.second != nil {
				second = c.second(t)
			}
			r := newRig(t, first, second)
			source, orders := c.source(r), makeOrders(r.random, orderCount)
			r.killAmid(source, orders)
			r.start()
			source.wait()
			r.terminate()
			r.launch("serve", "--drain") // for what still waits in the folder or on the bus
			if status := r.exitStatus(); status > 1 {
				t.Fatalf("--drain gave the exit status %d", status)
			}
			r.expect(orders)
			r.expectKept(orders, source.refusesTorn)
		})
	}
}

// killAmid sends the orders in parts, and kills the container at some point of each part.
func (r *rig) killAmid(s *source, orders []order) {
	pause := func(most time.Duration) { time.Sleep(time.Duration(r.random.Int64N(int64(most)))) }
	for i, part := range slices.Collect(slices.Chunk(orders, len(orders)/kills)) {
		launched := time.Now()
		r.start()
		startUp := time.Since(launched)
		counter := []string{accepted, handled}[i%2]
		point := r.metric(counter) + 1 + r.random.IntN(len(part)/2)
		s.send(part)
		r.await(counter, func() bool { return r.metric(counter) >= point })
		pause(5 * time.Millisecond)
		s.unsure.Lock()
		r.kill()
		if i == kills/2 { // and once more while it recovers
			r.launch("serve")
			pause(startUp)
			r.kill()
		}
		s.unsure.Unlock()
	}
}

func TestATargetThatIsAwayLosesNothing(t *testing.T) {
	server := postgres(t)
	r := newRig(t, server, server)
	source, orders := overHTTP(r), makeOrders(r.random, orderCount)
	parts := slices.Collect(slices.Chunk(orders, orderCount/4))
	tried := func() {
		before := server.line.turnedAway.Load()
		r.await("the container to try again", func() bool { return server.line.turnedAway.Load() >= before+2 })
	}

	r.start()
	source.send(parts[0])
	r.await("the first commits", func() bool { return r.metric(handled) > 100 })
	server.line.setDown(true)
	source.send(parts[1])
	source.wait() // events are still accepted
	tried()
	server.line.setDown(false)

	for part := range slices.Chunk(parts[2], len(parts[2])/3) {
		server.line.toLose.Store(1)
		source.send(part)
		r.await("a commit whose answer is lost", func() bool { return server.line.toLose.Load() == 0 })
	}

	server.line.setDown(true)
	source.send(parts[3])
	source.wait()
	r.kill()
	r.start() // without its target
	tried()
	server.line.setDown(false)
	r.terminate()
	r.expect(orders)
}

func TestSIGTERMFinishesWhatWasAccepted(t *testing.T) {
	file := duckDB(t)
	r := newRig(t, file, file)
	r.start()
	// Each customer sends until refused, so the signal falls among requests.
	var taken [customers][]order
	var clients sync.WaitGroup
	for customer := range customers {
		clients.Go(func() {
			for n := customer; ; n += customers {
				o := order{n: n, customer: customer, points: 1 + n%997}
				if n%7 == 0 {
					o.flaw = badValue
				}
				if r.post(o) != http.StatusAccepted {
					return
				}
				taken[customer] = append(taken[customer], o)
			}
		})
	}
	r.await("a thousand events", func() bool { return r.metric(accepted) >= 1000 })
	r.terminate()
	clients.Wait()
	r.expect(slices.Concat(taken[:]...))
}

func TestAFullQueuePushesBack(t *testing.T) {
	const (
		queueBytes = 4 << 20
		eventBytes = 64 << 10
		offered    = 128 << 20
	)
	server := postgres(t)
	r := newRig(t, server, server)
	r.start("--queue-limit", "4MB")
	var taken []order
	n := 0
	offer := func() bool {
		n++
		o := order{n: n, customer: n % customers, points: 1 + n%997, padding: eventBytes}
		if n%7 == 0 {
			o.flaw = badValue
		}
		status := r.post(o)
		if status == http.StatusAccepted {
			taken = append(taken, o)
		} else if status != http.StatusTooManyRequests {
			t.Fatalf("event %d was answered with %d", n, status)
		}
		return status == http.StatusAccepted
	}
	offer()
	r.await("the first commit", func() bool { return r.metric(handled) == 1 })

	server.line.setDown(true)
	before := r.residentBytes()
	for range offered / eventBytes {
		offer()
	}
	if held := (len(taken) - 1) * eventBytes; held < queueBytes/2 || held > 2*queueBytes {
		t.Errorf("a queue of %d bytes took %d", queueBytes, held)
	}
	if growth := r.residentBytes() - before; growth > offered/2 {
		t.Errorf("memory grew by %d MB while %d MB were offered", growth>>20, offered>>20)
	}

	server.line.setDown(false)
	r.await("room in the queue", offer)
	r.terminate()
	r.expect(taken)
}

func (r *rig) residentBytes() int {
	pid := r.program.Process.Pid
	if status, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid)); err == nil {
		pages, err := strconv.Atoi(strings.Fields(string(status))[1])
		check(r.T, err)
		return pages * os.Getpagesize()
	}
	output, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	check(r.T, err)
	kilobytes, err := strconv.Atoi(strings.TrimSpace(string(output)))
	check(r.T, err)
	return kilobytes << 10
}

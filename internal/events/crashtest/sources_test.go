//go:build unix

package crashtest

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"millrace/internal/events/testbus"
)

// source sends orders, each customer's in their order.
type source struct {
	send func(orders []order) // may return before they are sent
	wait func()               // until all are
	// refusesTorn is set when a malformed event goes back to its sender, and so is not kept.
	refusesTorn bool
	// unsure is held while an event without an id awaits its answer. A kill then would leave its sender not knowing whether to send it again.
	unsure sync.RWMutex
}

// post returns the status, or 0 when no answer came.
func (r *rig) post(o order) int {
	response, err := r.web.Post("http://"+r.address+"/events", "application/xml", bytes.NewReader(o.body()))
	if err != nil {
		return 0
	}
	_, _ = io.Copy(io.Discard, response.Body)
	_ = response.Body.Close()
	return response.StatusCode
}

// overHTTP has a client for each customer, which repeats an event until it is answered.
func overHTTP(r *rig) *source {
	var unsent, clients sync.WaitGroup
	s := &source{wait: unsent.Wait, refusesTorn: true}
	deliver := func(ctx context.Context, o order) {
		want := http.StatusAccepted
		if o.flaw == torn {
			want = http.StatusBadRequest
		}
		for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
			if o.id == "" {
				s.unsure.RLock()
			}
			status := r.post(o)
			if o.id == "" {
				s.unsure.RUnlock()
			}
			if status != 0 && status != http.StatusTooManyRequests && status != http.StatusServiceUnavailable {
				if status != want {
					r.Errorf("%s was answered with %d", o.body(), status)
				}
				return
			}
		}
	}
	var queues [customers]chan order
	for i := range queues {
		queues[i] = make(chan order, orderCount)
		clients.Go(func() {
			for o := range queues[i] {
				deliver(r.Context(), o)
				unsent.Done()
			}
		})
	}
	r.Cleanup(func() {
		for _, queue := range queues {
			close(queue)
		}
		clients.Wait()
	})
	s.send = func(orders []order) {
		unsent.Add(len(orders))
		for _, o := range orders {
			queues[o.customer] <- o
		}
	}
	return s
}

func throughFolder(r *rig) *source {
	r.draw("", "inbox: {kind: folder, path: inbox}")
	check(r.T, os.Mkdir(filepath.Join(r.dir, "inbox"), 0o777))
	sent := 0
	return &source{wait: func() {}, send: func(orders []order) {
		for _, o := range orders {
			sent++
			check(r.T, os.WriteFile(filepath.Join(r.dir, "inbox", fmt.Sprintf("%06d.xml", sent)), o.body(), 0o666))
		}
	}}
}

// overNATS reads a server that outlives the container. With asBroker, that server holds the container's queue too.
func overNATS(asBroker bool) func(*rig) *source {
	return func(r *rig) *source {
		url, stop, err := testbus.Serve(r.TempDir())
		check(r.T, err)
		r.Cleanup(stop)
		bus, err := testbus.Connect(url)
		check(r.T, err)
		r.Cleanup(bus.Close)
		if asBroker {
			r.draw(fmt.Sprintf("broker: %q", url), "bus: {kind: nats, subject: orders.changed}")
		} else {
			r.draw("", fmt.Sprintf("bus: {kind: nats, url: %q, subject: orders.changed}", url))
		}
		return &source{wait: func() { check(r.T, bus.Flush()) }, send: func(orders []order) {
			for _, o := range orders {
				check(r.T, bus.Send(o.body()))
			}
		}}
	}
}

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"syscall"
	"time"
)

const (
	steadyRate    = 1000 // events a second
	steadyEvents  = 20 * steadyRate
	delayLimit    = 100.0 // milliseconds, at the 99th percentile
	answerSubject = "rated"
)

var orderNumber = regexp.MustCompile(`order-(\d+)`)

// steady sends events by the clock. It returns the milliseconds from when each was due to its answer, which follows its commit.
func (c consumer) steady(s *setup) (delays []float64, spent cost, err error) {
	b, err := startBus(s)
	if err != nil {
		return nil, spent, err
	}
	defer b.stop()
	// Event 0 is not timed: its answer says that the program is up.
	answered, missing, up, all := make([]time.Time, 1+steadyEvents), 1+steadyEvents, make(chan struct{}), make(chan struct{})
	err = b.Listen(answerSubject, func(body []byte) {
		found := orderNumber.FindSubmatch(body)
		if found == nil {
			return
		}
		if n, _ := strconv.Atoi(string(found[1])); answered[n].IsZero() {
			answered[n] = time.Now()
			if missing--; n == 0 {
				close(up)
			} else if missing == 0 {
				close(all)
			}
		}
	})
	if err != nil {
		return nil, spent, err
	}
	line, err := c.prepare(s, b.dir, b.url, false)
	if err != nil {
		return nil, spent, err
	}
	var output bytes.Buffer
	program := exec.Command(line[0], line[1:]...)
	program.Dir, program.Stdout, program.Stderr = b.dir, &output, &output
	if err := program.Start(); err != nil {
		return nil, spent, err
	}

	sent := newOrders()
	var start time.Time
	due := func(n int) time.Time { return start.Add(time.Duration(n) * time.Second / steadyRate) }
	err = errors.Join(b.Send(sent.next()), awaitAnswers(up))
	for start = time.Now(); err == nil && sent.count <= steadyEvents; {
		time.Sleep(time.Until(due(sent.count)))
		err = b.Send(sent.next())
	}
	if err == nil {
		err = awaitAnswers(all)
	}
	if err != nil || program.Process.Signal(syscall.SIGTERM) != nil { // Windows has no such signal
		_ = program.Process.Kill()
	}
	if _ = program.Wait(); err != nil {
		return nil, spent, fmt.Errorf("%s: %w\n%s", c.name, err, &output)
	}
	for n := 1; n <= steadyEvents; n++ {
		delays = append(delays, answered[n].Sub(due(n)).Seconds()*1000)
	}
	state := program.ProcessState
	return delays, cost{cpu: (state.UserTime() + state.SystemTime()).Seconds(), memory: peakMemory(state)}, sent.check(c, b.dir)
}

func awaitAnswers(heard <-chan struct{}) error {
	select {
	case <-heard:
		return nil
	case <-time.After(time.Minute):
		return errors.New("not every event was answered within a minute")
	}
}

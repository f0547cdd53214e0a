package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"millrace/internal/events/byhand"
	"millrace/internal/events/testbus"
)

const partFlag = "part"

// playPart makes this program a child of the events benchmark: the source's server, or the hand-written consumer.
func playPart(part, argument string) error {
	if part == "bus" {
		url, stop, err := testbus.Serve(argument)
		if err != nil {
			return err
		}
		defer stop()
		fmt.Println(url)
		_, err = io.Copy(io.Discard, os.Stdin)
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	options := byhand.Options{URL: argument, Database: "dw.duckdb", Drain: part == "drain"}
	if !options.Drain {
		options.Answers = answerSubject
	}
	return byhand.Consume(ctx, options)
}

// bus is a NATS server with an empty stream, and a folder for one run.
type bus struct {
	*testbus.Client
	dir, url string
	stop     func()
}

func startBus(s *setup) (*bus, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	b := &bus{}
	if b.dir, err = os.MkdirTemp(s.dir, "run"); err != nil {
		return nil, err
	}
	server := exec.Command(self, "-"+partFlag, "bus", filepath.Join(b.dir, "bus"))
	server.Stderr = os.Stderr
	leash, err := server.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := server.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := server.Start(); err != nil {
		return nil, err
	}
	b.stop = func() {
		if b.Client != nil {
			b.Close()
		}
		_, _ = leash.Close(), server.Wait()
	}
	if _, err = fmt.Fscanln(output, &b.url); err == nil {
		b.Client, err = testbus.Connect(b.url)
	}
	if err != nil {
		b.stop()
		return nil, fmt.Errorf("starting the NATS server: %w", err)
	}
	return b, nil
}

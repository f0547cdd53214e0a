package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// cost is what one run of a program took.
type cost struct {
	wall, cpu float64 // seconds
	memory    float64 // peak resident MiB; 0 where the system does not say
}

// measure runs a program to its end, and returns what it printed.
func measure(dir, program string, arguments ...string) (cost, string, error) {
	command := exec.Command(program, arguments...)
	command.Dir = dir
	start := time.Now()
	output, err := command.CombinedOutput()
	wall := time.Since(start)
	if err != nil {
		return cost{}, "", fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	state := command.ProcessState
	return cost{wall.Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peakMemory(state)}, strings.TrimSpace(string(output)), nil
}

// median takes the median of each figure by itself.
func median(costs []cost) cost {
	middle := func(figure func(cost) float64) float64 {
		figures := make([]float64, len(costs))
		for i, c := range costs {
			figures[i] = figure(c)
		}
		slices.Sort(figures)
		return (figures[(len(figures)-1)/2] + figures[len(figures)/2]) / 2
	}
	return cost{middle(func(c cost) float64 { return c.wall }), middle(func(c cost) float64 { return c.cpu }), middle(func(c cost) float64 { return c.memory })}
}

const referenceFlag = "duckdb"

// reference runs SQL in a child. This process must stay small, since Linux starts a child's peak memory at its parent's.
func reference(dir, database, statements string) (cost, string, error) {
	self, err := os.Executable()
	if err != nil {
		return cost{}, "", err
	}
	return measure(dir, self, "-"+referenceFlag, database, statements)
}

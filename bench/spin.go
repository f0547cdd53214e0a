package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	fullRecords  = 9
	fullMarkings = 1_953_125  // 5^9
	fullArcs     = 14_062_500 // 4 * 9 * 5^8
	mostMemory   = 300e6 / (1 << 20)

	reducedRecords   = 1_000
	slowestReduced   = 2 // s
	simulatedRecords = 100_000
	fewestFirings    = 200_000 // a second
)

// netReport is the part of the answers of verify and simulate that shows the work was done.
type netReport struct {
	Verdict                 string
	Markings, Arcs, Firings int
}

// spin times the verifier beside Spin on the surrogate-key net, and then the reduced search and the simulator.
func spin(s *setup) (broken []string, err error) {
	if err := buildPan(s.dir); err != nil {
		return nil, err
	}
	var theirs, ours, reduced, simulated []cost
	for range s.repeats {
		c, err := runPan(s.dir)
		if err != nil {
			return nil, err
		}
		theirs = append(theirs, c)
		for _, run := range []struct {
			costs   *[]cost
			records int
			want    netReport
			command []string
		}{
			{&ours, fullRecords, netReport{"holds", fullMarkings, fullArcs, 0}, []string{"verify", "--full", "--max-markings", "10000000"}},
			{&reduced, reducedRecords, netReport{"holds", lookups*reducedRecords + 1, lookups * reducedRecords, 0}, []string{"verify"}},
			{&simulated, simulatedRecords, netReport{Firings: lookups * simulatedRecords}, []string{"simulate"}},
		} {
			if c, err = s.runNet(run.records, run.want, run.command); err != nil {
				return nil, err
			}
			*run.costs = append(*run.costs, c)
		}
	}

	fmt.Println("\n| Surrogate-key net | Wall, s | CPU, s | Peak MiB |\n|---|--:|--:|--:|")
	row := func(name string, costs []cost, within func(cost) bool) {
		c := median(costs)
		fmt.Printf("| %s | %.2f | %.2f | %.0f |\n", name, c.wall, c.cpu, c.memory)
		if !within(c) {
			broken = append(broken, name)
		}
	}
	rate := lookups * simulatedRecords / median(simulated).wall
	row("Spin, 9 records, unreduced", theirs, func(cost) bool { return true })
	row("verify --full, 9 records", ours, func(c cost) bool { return c.cpu <= median(theirs).cpu && c.memory <= mostMemory })
	row("verify, 1,000 records", reduced, func(c cost) bool { return c.wall <= slowestReduced })
	row(fmt.Sprintf("simulate, 100,000 records: %.0f firings a second", rate), simulated, func(cost) bool { return rate >= fewestFirings })
	return broken, nil
}

// buildPan compiles Spin's verifier for the net. This is not timed.
func buildPan(dir string) error {
	if err := os.WriteFile(filepath.Join(dir, "net.pml"), []byte(promela(fullRecords)), 0o666); err != nil {
		return err
	}
	if _, _, err := measure(dir, "spin", "-a", "net.pml"); err != nil {
		return err
	}
	_, _, err := measure(dir, "cc", "-O2", "-DSAFETY", "-DNOREDUCE", "-o", "pan", "pan.c")
	return err
}

// runPan gives Spin a table with two slots for each marking, and no more stack than it needs.
func runPan(dir string) (cost, error) {
	c, output, err := measure(dir, "./pan", "-w22", "-m100", "-n")
	// Spin counts the initial state as a transition.
	for _, want := range []string{"errors: 0", fmt.Sprint(fullMarkings, " states, stored"), fmt.Sprint(fullArcs+1, " transitions")} {
		if err == nil && !strings.Contains(output, want) {
			err = fmt.Errorf("pan did not report %q:\n%s", want, output)
		}
	}
	return c, err
}

func (s *setup) runNet(records int, want netReport, command []string) (cost, error) {
	file := fmt.Sprintf("keys%d.etl.yaml", records)
	if err := writeSurrogateKeys(s.dir, file, records); err != nil {
		return cost{}, err
	}
	c, output, err := measure(s.dir, s.millrace, append(command, file, "--format", "json")...)
	if err != nil {
		return c, err
	}
	var got netReport
	_, answer, _ := strings.Cut(output, "{") // lines of progress come first
	if err := json.NewDecoder(strings.NewReader("{" + answer)).Decode(&got); err != nil {
		return c, fmt.Errorf("%s %s: %w", command[0], file, err)
	}
	if got != want {
		return c, fmt.Errorf("%s %s gave %+v, want %+v", command[0], file, got, want)
	}
	return c, nil
}

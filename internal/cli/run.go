package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/words"
)

func runCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "run FILE", Short: "Run the processes and write their targets", Args: takes(1, 1),
		Long:    "Run the processes in order, until one aborts. A process commits whole or not at all, also at Ctrl+C.",
		Example: "  millrace run sales.etl.yaml\n  millrace run load.etl.yaml --set since=2024-01-01 --memory 8GB",
	}
	f := addFlags(command, "text", "json")
	memory := command.Flags().String("memory", strconv.Itoa(run.DefaultMemoryLimit>>30)+"GB", "spill to disk beyond this `SIZE`")
	engine := command.Flags().String("engine", "duckdb", "the engine; duckdb is the only one")
	command.RunE = func(command *cobra.Command, args []string) error {
		limit, err := parseSize(*memory)
		if err != nil {
			return err
		}
		if *engine != "duckdb" {
			return fmt.Errorf("there is no engine %s; this version runs on duckdb", *engine)
		}
		d, err := f.load(command.Context(), args[0], "")
		if err != nil {
			return err
		}
		report := &run.Report{Status: run.Aborted, Err: d.complain()}
		if report.Err == nil {
			bar := newProgressBar(os.Stderr, d.Plan)
			report = run.Run(command.Context(), d.Plan, run.Options{MemoryLimit: limit, Progress: bar.show})
			bar.clear()
		}
		if f.format == "json" {
			err = emitJSON(f, jsonOfRun(report))
		} else {
			err = f.emit(func(w io.Writer) error { writeRun(w, d.Plan, report); return nil })
		}
		return errors.Join(failed(report.Err), err)
	}
	return command
}

var sizeSpelling = regexp.MustCompile(`(?i)^([0-9]+(?:\.[0-9]+)?) *([MGT])i?B?$`)

func parseSize(text string) (int64, error) {
	match := sizeSpelling.FindStringSubmatch(text)
	if match == nil {
		return 0, fmt.Errorf("%s is not a size; write 512MB or 8GB, for example", text)
	}
	number, _ := strconv.ParseFloat(match[1], 64)
	bytes := number * float64(int64(1)<<(20+10*strings.Index("MGT", strings.ToUpper(match[2]))))
	if bytes < 64<<20 || bytes > 1<<50 {
		return 0, fmt.Errorf("the memory limit cannot be %s; the least is 64MB", text)
	}
	return int64(bytes), nil
}

type runJSON struct {
	Status    run.Status                  `json:"status"`
	Error     string                      `json:"error,omitempty"`
	Processes []processJSON               `json:"processes"`
	Rows      map[string]map[string]int64 `json:"rows"`
	RowsIn    map[string]int64            `json:"rows_in"`
}

type processJSON struct {
	ID      string     `json:"id"`
	Status  run.Status `json:"status"`
	Seconds float64    `json:"seconds"`
}

func jsonOfRun(report *run.Report) runJSON {
	result := runJSON{Status: report.Status, Processes: []processJSON{}, Rows: map[string]map[string]int64{}, RowsIn: map[string]int64{}}
	maps.Copy(result.Rows, report.Rows)
	maps.Copy(result.RowsIn, report.RowsIn)
	if report.Err != nil {
		result.Error = report.Err.Error()
	}
	for _, process := range report.Processes {
		result.Processes = append(result.Processes, processJSON{process.ID, process.Status, process.Duration.Round(time.Millisecond).Seconds()})
	}
	return result
}

func writeRun(w io.Writer, p *plan.Plan, report *run.Report) {
	for i, outcome := range report.Processes {
		process := p.Processes[i]
		if outcome.Partly {
			say(w, "%s: %s while committing. Some of its targets may have changed.\n", process.Name(), outcome.Status)
			continue
		}
		if outcome.Status != run.Committed {
			say(w, "%s: %s. None of its targets was changed.\n", process.Name(), outcome.Status)
			continue
		}
		say(w, "%s: committed in %s\n\n", process.Name(), outcome.Duration.Round(time.Millisecond))
		lines := [][]string{{"Task", "In", "Out", ""}}
		for _, task := range process.Tasks {
			lines = append(lines, taskLine(task, report))
		}
		writeGrid(w, lines, 1, []bool{false, true, true, false})
		say(w, "\n")
	}
	if started := len(report.Processes); started > 0 && started < len(p.Processes) {
		say(w, "%s did not start.\n", words.Count(len(p.Processes)-started, "process"))
	}
}

// taskLine gives a task's rows in and out, and says where the others went.
func taskLine(task *plan.Task, report *run.Report) []string {
	rows, out := report.Rows[task.ID], ""
	if n, ok := rows[plan.Main]; ok {
		out = words.Number(n)
	}
	var notes []string
	for _, exit := range task.Exits {
		if exit.Port == plan.Main {
			continue
		}
		note := words.Number(rows[exit.Port]) + " " + exit.Port
		if len(exit.Readers) == 0 && rows[exit.Port] > 0 {
			note += " (dropped)"
		}
		notes = append(notes, note)
	}
	if len(task.Writes) > 0 {
		notes = append(notes, "to "+task.Writes[0].Store.Name())
	}
	return []string{task.Name(), words.Number(report.RowsIn[task.ID]), out, strings.Join(notes, ", ")}
}

package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"millrace/internal/kinds"
	"millrace/internal/run/history"
	"millrace/internal/words"
	"millrace/model"
)

// historyQuestion is what the history command was asked.
type historyQuestion struct {
	*flags
	scenario    *model.Scenario
	log         *history.Log
	subject     history.Subject
	limit, keep int
	age         string
	trend       bool
	setAside    bool
}

func historyCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "history FILE [RUN]", Short: "List past runs, or show one of them or a trend", Args: takes(1, 2),
		Long: "List a scenario's runs, newest first. With a run's number, or \"last\", show its timeline, rows, messages and errors.",
		Example: "  millrace history sales.etl.yaml\n  millrace history sales.etl.yaml last\n" +
			"  millrace history sales.etl.yaml --process load_sales --limit 50\n  millrace history sales.etl.yaml --prune-keep 100 --prune-older 90d",
	}
	q := &historyQuestion{flags: addFlags(command, "text", "json")}
	set := command.Flags()
	_ = set.MarkHidden("set")
	set.IntVar(&q.limit, "limit", 20, "show the latest `N` runs; 0 shows all")
	set.BoolVar(&q.trend, "trend", false, "show the trend of whole runs")
	set.StringVar(&q.subject.Process, "process", "", "show the trend of the process with this `ID`")
	set.StringVar(&q.subject.Task, "task", "", "show the trend of the task with this `ID`")
	set.IntVar(&q.keep, "prune-keep", 0, "forget all but the latest `N` runs")
	set.StringVar(&q.age, "prune-older", "", "forget the runs older than this `AGE`, such as 90d")
	set.BoolVar(&q.setAside, "set-aside", false, "rename the history file, so that the next run starts a new one")
	command.RunE = func(_ *cobra.Command, args []string) (err error) {
		prune := set.Changed("prune-keep") || set.Changed("prune-older")
		asked := []bool{len(args) == 2, q.trend && q.subject == history.Subject{}, q.subject.Process != "", q.subject.Task != "", prune, q.setAside}
		if len(slices.DeleteFunc(asked, func(b bool) bool { return !b })) > 1 {
			return errors.New("ask for one thing at a time: a run, one trend, pruning or --set-aside")
		}
		if q.limit < 0 || q.keep < 0 {
			return errors.New("a number of runs cannot be negative")
		}
		if q.scenario, err = model.Open(args[0]); err != nil {
			return err
		}
		if q.setAside {
			return q.putAside()
		}
		if q.log, err = history.Open(q.scenario.Path()); err != nil {
			return withWayOn(err)
		}
		switch {
		case prune:
			err = q.prune(set.Changed("prune-older"))
		case len(args) == 2:
			err = q.showRun(args[1])
		case q.trend || q.subject != history.Subject{}:
			err = q.showTrend()
		default:
			err = q.list()
		}
		return withWayOn(err)
	}
	return command
}

func withWayOn(err error) error {
	trouble, ok := errors.AsType[*history.Trouble](err)
	if !ok {
		return err
	}
	if trouble.Lasting {
		err = fmt.Errorf("%w. It is left as it is; --set-aside renames it, and the next run starts a new one", err)
	}
	return failed(err)
}

// answer prints a result as JSON or in words.
func answer[T any](f *flags, result T, write func(io.Writer)) error {
	if f.format == "json" {
		return emitJSON(f, result)
	}
	return f.emit(func(w io.Writer) error { write(w); return nil })
}

func (q *historyQuestion) putAside() error {
	aside, err := history.SetAside(q.scenario.Path())
	if err != nil {
		return failed(err)
	}
	return answer(q.flags, map[string]string{"set_aside": aside}, func(w io.Writer) { say(w, "The history is now %s. The next run starts a new one.\n", aside) })
}

func (q *historyQuestion) prune(byAge bool) error {
	var since time.Time
	if byAge {
		age, ok := kinds.ParseDuration(q.age)
		if !ok || age <= 0 {
			return fmt.Errorf("%q is not an age; write 90d or 12h, for example", q.age)
		}
		since = time.Now().Add(-age)
	}
	removed, err := q.log.Prune(q.keep, since)
	if err != nil {
		return err
	}
	return answer(q.flags, map[string]int64{"forgotten": removed}, func(w io.Writer) { say(w, "Forgot %s.\n", words.Count(removed, "run")) })
}

type pastRunJSON struct {
	history.Run
	Seconds float64 `json:"seconds"`
}

func (q *historyQuestion) list() error {
	runs, err := q.log.Runs(q.limit)
	if err != nil {
		return err
	}
	listed := []pastRunJSON{}
	for _, r := range runs {
		listed = append(listed, pastRunJSON{r, r.Duration().Seconds()})
	}
	return answer(q.flags, map[string][]pastRunJSON{"runs": listed}, func(w io.Writer) { writeRuns(w, runs, history.DesignOf(q.scenario)) })
}

func (q *historyQuestion) showRun(name string) error {
	id, err := strconv.ParseInt(name, 10, 64)
	if name != "last" && (err != nil || id < 1) {
		return fmt.Errorf("%s is not a run; give its number, or last", name)
	}
	d, err := q.log.Detail(id)
	if err != nil {
		return failed(withWayOn(err))
	}
	if d == nil {
		return failed(errors.New("no run of this scenario is recorded"))
	}
	now := history.DesignOf(q.scenario)
	return answer(q.flags, struct {
		*history.Detail
		Seconds float64 `json:"seconds"`
		Changed bool    `json:"design_changed"`
	}{d, d.Duration().Seconds(), d.Design != now.Hash}, func(w io.Writer) { writePastRun(w, d, q.scenario, now) })
}

type pointJSON struct {
	history.Point
	Seconds float64 `json:"seconds"`
}

func (q *historyQuestion) showTrend() error {
	points, err := q.log.Trend(q.subject, q.limit)
	if err != nil {
		return err
	}
	if len(points) == 0 { // one that has left the design may still have a past
		if err := q.checkSubject(); err != nil {
			return err
		}
	}
	listed := []pointJSON{}
	for _, p := range points {
		listed = append(listed, pointJSON{p, p.Duration.Seconds()})
	}
	return answer(q.flags, map[string][]pointJSON{"trend": listed}, func(w io.Writer) { writeTrend(w, points, q.subject) })
}

func (q *historyQuestion) checkSubject() error {
	noun, id, known := "process", q.subject.Process, slices.Sorted(maps.Keys(history.DesignOf(q.scenario).Processes))
	if q.subject.Task != "" {
		noun, id, known = "task", q.subject.Task, nil
		for _, process := range q.scenario.Root().Get("processes").Entries() {
			for _, task := range process.Value.Get("tasks").Entries() {
				known = append(known, task.Key)
			}
		}
	}
	if id == "" || slices.Contains(known, id) {
		return nil
	}
	return fmt.Errorf("there is no %s %s. %s", noun, id, words.Suggest(id, known))
}

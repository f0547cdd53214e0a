package cli

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/words"
	"millrace/simulate"
)

func simulateCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "simulate FILE", Short: "Fire the Petri net to its end, and write nothing", Args: takes(1, 1),
		Long: "Fire the scenario's Petri net with its real rows, in a random order, and show what the targets would hold.\n" +
			"Nothing is written. A row on which a run would abort is left stuck and named, and the exit status is 1.",
		Example: "  millrace simulate sales.etl.yaml\n  millrace simulate sales.etl.yaml --rows 10 --seed 7",
	}
	f := addFlags(command, "text", "json")
	var options simulate.Options
	command.Flags().Uint64Var(&options.Seed, "seed", 1, "choose the order of firing by the number `N`")
	command.Flags().IntVar(&options.Rows, "rows", 0, "start from the first `N` rows of each input; lookups see their whole table")
	command.RunE = func(command *cobra.Command, args []string) error {
		if command.Flags().Changed("rows") && options.Rows < 1 {
			return errors.New("--rows needs a number from 1; leave it out for all rows")
		}
		d, err := f.loadSound(command.Context(), args[0])
		if err != nil {
			return err
		}
		result, err := simulateToEnd(command.Context(), d.Plan, options)
		if err != nil {
			return failed(errors.New("the simulation was cancelled"))
		}
		if f.format == "json" {
			err = emitJSON(f, result)
		} else {
			err = f.emit(func(w io.Writer) error { result.write(w, d.Plan); return nil })
		}
		if err != nil {
			return err
		}
		return result.complain()
	}
	return command
}

type simulation struct {
	Places      int                       `json:"places"`
	Transitions int                       `json:"transitions"`
	Firings     int                       `json:"firings"`
	Finished    bool                      `json:"finished"`
	Sampled     bool                      `json:"sampled"`
	StuckRows   int                       `json:"stuck_rows"`
	Stuck       []simulate.Stuck          `json:"stuck"`
	Stores      map[string]simulate.Table `json:"stores"`

	reached    int   // the last process that began
	unreadable error // the targets that are not in Stores
}

// simulateToEnd fails only when it is cancelled.
func simulateToEnd(ctx context.Context, p *plan.Plan, options simulate.Options) (*simulation, error) {
	session, err := simulate.OpenPlan(ctx, p, run.World{}, options)
	if err == nil {
		err = session.Run(ctx)
	}
	if err != nil {
		return nil, err
	}
	state := session.State()
	s := &simulation{
		Firings: state.Firings, Finished: state.Finished, Sampled: state.Sampled,
		Stuck: append([]simulate.Stuck{}, state.Stuck...), reached: state.Page,
	}
	for _, page := range session.Pages() {
		s.Places, s.Transitions = s.Places+len(page.Places), s.Transitions+len(page.Transitions)
	}
	for _, n := range state.StuckTokens {
		s.StuckRows += n
	}
	s.Stores, s.unreadable = session.Targets(ctx)
	return s, ctx.Err()
}

func (s *simulation) write(w io.Writer, p *plan.Plan) {
	verdict := "finished"
	if !s.Finished {
		verdict = "stuck in " + p.Processes[s.reached].Name()
	}
	say(w, "%s: %s after %s, on a net of %s and %s.\n", printable(p.Name), printable(verdict),
		words.Count(s.Firings, "firing"), words.Count(s.Places, "place"), words.Count(s.Transitions, "transition"))
	if s.Sampled {
		say(w, "Only the first rows of the inputs took part.\n")
	}
	if !s.Finished {
		return
	}
	for _, store := range p.Stores {
		if table, ok := s.Stores[store.ID]; ok && store.Target {
			say(w, "\n%s would hold:\n", printable(store.Name()))
			writeFirstRows(w, table)
		}
	}
	say(w, "\nNothing was written.\n")
}

func writeFirstRows(w io.Writer, table simulate.Table) {
	const shown = 10
	first := simulate.Table{Columns: table.Columns, Rows: table.Rows[:min(shown, len(table.Rows))]}
	writeTable(w, first)
	if more := len(table.Rows) - shown; more > 0 {
		say(w, "and %s more, which --format json lists\n", words.Number(int64(more)))
	}
}

// complain says on standard error why a run would abort, and fails if it would.
func (s *simulation) complain() error {
	if s.Finished {
		return failed(s.unreadable)
	}
	for _, stuck := range s.Stuck {
		say(os.Stderr, "%s\n", printable(stuck.Message))
	}
	if s.StuckRows == 0 || s.Stuck[0].Row == "" {
		return failed(errors.New("a run would abort"))
	}
	return failed(errors.New(words.Count(s.StuckRows, "row") + " stuck; a run would abort"))
}

package cli

import (
	"errors"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"millrace/internal/plan"
	"millrace/internal/quality"
	"millrace/internal/run/history"
	"millrace/internal/run/refresh"
)

func goalsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "goals FILE", Short: "Show whether the quality goals are met, and which process made a factor worse", Args: takes(1, 1),
		Long:    "Show the quality goals as they were after the last run, with their trends.\nThe status is 1 when a goal is not met.",
		Example: "  millrace goals sales.etl.yaml\n  millrace goals sales.etl.yaml --now\n  millrace goals sales.etl.yaml --blame",
	}
	f := addFlags(command, "text", "json")
	now := command.Flags().Bool("now", false, "measure the design and the data as they are, without running")
	blame := command.Flags().Bool("blame", false, "say what last made each factor worse, also for those that are met")
	runs := command.Flags().Uint16("runs", 30, "look at the last `N` runs; 0 means all")
	command.RunE = func(command *cobra.Command, args []string) error {
		d, err := f.loadSound(command.Context(), args[0])
		if err != nil {
			return err
		}
		var fresh []history.Factor
		if *now {
			fresh = quality.Now(command.Context(), d.Plan)
		}
		goals, unread := quality.Recall(d.Plan, args[0], int(*runs), fresh)
		if unread != nil && !*now {
			return failed(unread)
		} else if unread != nil {
			say(os.Stderr, "warning: %s\n", printable(unread.Error()))
		}
		if f.format == "json" {
			err = emitJSON(f, struct {
				Goals []goalJSON `json:"goals"`
			}{jsonOfGoals(goals)})
		} else {
			err = f.emit(func(w io.Writer) error { writeGoals(w, goals, *blame); return nil })
		}
		if err == nil && slices.ContainsFunc(goals, func(g *quality.Goal) bool { return g.State == quality.NotMet }) {
			return errSaid
		}
		return errors.Join(err, failed(command.Context().Err()))
	}
	return command
}

// goalsAfter is the goals as one run left them.
func goalsAfter(p *plan.Plan, outcome *refresh.Outcome) []*quality.Goal {
	if outcome.Record == nil || len(outcome.Record.Factors) == 0 {
		return nil
	}
	return quality.Review(p, outcome.Record.Factors)
}

type goalJSON struct {
	ID          string        `json:"id"`
	Purpose     string        `json:"purpose,omitempty"`
	Stakeholder string        `json:"stakeholder,omitempty"`
	Dimension   string        `json:"dimension,omitempty"`
	Role        string        `json:"role,omitempty"`
	Questions   []string      `json:"questions,omitempty"`
	State       quality.State `json:"state"`
	Factors     []factorJSON  `json:"factors"`
}

type factorJSON struct {
	ID      string    `json:"id"`
	Measure string    `json:"measure"`
	About   string    `json:"about"`
	Unit    plan.Unit `json:"unit"`
	Min     *float64  `json:"min,omitempty"`
	Max     *float64  `json:"max,omitempty"`
	Abort   bool      `json:"abort"`
	quality.Point
	Trend []quality.Point `json:"trend,omitempty"`
	Blame *quality.Blame  `json:"blame,omitempty"`
}

func jsonOfGoals(goals []*quality.Goal) []goalJSON {
	finite := func(end float64) *float64 {
		if math.IsInf(end, 0) {
			return nil
		}
		return &end
	}
	result := []goalJSON{}
	for _, g := range goals {
		goal := goalJSON{g.ID, g.Purpose, g.Stakeholder, g.Dimension, g.Role, g.Questions, g.State, []factorJSON{}}
		for _, s := range g.Standings {
			goal.Factors = append(goal.Factors, factorJSON{s.ID, s.Measure, s.About, s.Unit, finite(s.Min), finite(s.Max), s.Aborts, s.Point, s.Trend, s.Blame})
		}
		result = append(result, goal)
	}
	return result
}

// writeGoals gives a table of the factors, and then what there is to say about them.
func writeGoals(w io.Writer, goals []*quality.Goal, blameAll bool) {
	if len(goals) == 0 {
		say(w, "The scenario has no goals. Add them under goals, or in the window's Goals panel.\n")
		return
	}
	const shownTrend = 5
	lines, remarks := [][]string{{"Goal", "State", "Value", "Expected", ""}}, []string{}
	for _, g := range goals {
		lines = append(lines, []string{g.Name(), string(g.State), "", "", ""})
		for _, s := range g.Standings {
			var trend []string
			for _, point := range s.Trend[max(0, len(s.Trend)-shownTrend):] {
				if len(s.Trend) > 1 {
					trend, lines[0][4] = append(trend, s.Shown(point.Value)), "Trend"
				}
			}
			lines = append(lines, []string{"  " + s.Name(), string(s.State), s.Shown(s.Value), s.Expected(), strings.Join(trend, " → ")})
			if s.Note != "" {
				remarks = append(remarks, s.Name()+": "+s.Note+".")
			}
			if s.Blame != nil && (blameAll || s.State == quality.NotMet) {
				remarks = append(remarks, s.Name()+": "+s.Blame.Answer)
				for _, fact := range s.Blame.Evidence {
					remarks = append(remarks, "  "+fact)
				}
			} else if blameAll && s.Value != nil {
				remarks = append(remarks, s.Name()+": it has not become worse.")
			}
		}
	}
	if writeGrid(w, lines, 1, []bool{false, false, true, false, false}); len(remarks) > 0 {
		say(w, "\n")
	}
	for _, remark := range remarks {
		say(w, "%s\n", printable(remark))
	}
}

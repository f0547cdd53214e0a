package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"millrace/internal/perspective"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/words"
)

func watermarksCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "watermarks FILE [TASK]", Short: "Show, set or reset how far the incremental inputs have read", Args: takes(1, 2),
		Long: "Show the greatest value that each input with a watermark has loaded, and where that is kept.\n" +
			"--reset and --to change one task's mark, and never the rows of its target.",
		Example: "  millrace watermarks sales.etl.yaml\n  millrace watermarks sales.etl.yaml read_orders --to 2024-06-30",
	}
	f := addFlags(command, "text", "json")
	reset := command.Flags().Bool("reset", false, "forget the task's marks, so that the next run reads every row again")
	to := command.Flags().String("to", "", "take the rows up to and including `VALUE` as loaded")
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx, sets := command.Context(), command.Flags().Changed("to")
		switch {
		case *reset && sets:
			return errors.New("give either --reset or --to")
		case (*reset || sets) && len(args) < 2:
			return errors.New("name the task whose watermark is to change")
		}
		d, err := f.loadSound(ctx, args[0])
		if err != nil {
			return err
		}
		scans, err := markedScans(d.Plan, args[1:])
		if err != nil {
			return err
		}
		marks := readWatermarks(ctx, scans)
		if *reset || sets {
			if *reset {
				err = run.ResetMarks(ctx, scans[0])
			} else {
				err = run.SetMark(ctx, scans[0], *to)
			}
			if err != nil {
				return failed(err)
			}
			for _, mark := range marks {
				say(os.Stderr, "Before: %s.\n", printable(mark.String()))
			}
			say(os.Stderr, "The rows of %s are as they were; any that the next run reads again are written again.\n", printable(marks[0].Target))
			marks = readWatermarks(ctx, scans)
		}
		if err := emitAs(f, marks, writeWatermarks); err != nil || !slices.ContainsFunc(marks, func(m perspective.Watermark) bool { return m.Trouble != "" }) {
			return err
		}
		return errSaid
	}
	return command
}

// markedScans lists the scans that have a watermark, or else that of the one task named.
func markedScans(p *plan.Plan, named []string) ([]*plan.Scan, error) {
	var scans []*plan.Scan
	var ids []string
	for _, process := range p.Processes {
		for _, scan := range process.KeptScans() {
			if ids = append(ids, scan.Mark.Task); len(named) == 0 || named[0] == scan.Mark.Task {
				scans = append(scans, scan)
			}
		}
	}
	if len(named) > 0 && scans == nil {
		return nil, fmt.Errorf("there is no input %s with a watermark. %s", named[0], words.Suggest(named[0], ids))
	}
	return scans, nil
}

func readWatermarks(ctx context.Context, scans []*plan.Scan) []perspective.Watermark {
	marks := []perspective.Watermark{}
	for _, scan := range scans {
		marks = append(marks, perspective.Watermarks(ctx, scan)...)
	}
	return marks
}

func writeWatermarks(w io.Writer, marks []perspective.Watermark) {
	if len(marks) == 0 {
		say(w, "No input has a watermark. Give one `watermark: COLUMN` to read only new rows.\n")
	}
	for _, mark := range marks {
		if say(w, "%s: %s", printable(mark.Task), printable(mark.String())); mark.Trouble == "" && !mark.IsBlank() {
			say(w, " (kept in %s)", printable(mark.KeptIn))
		}
		say(w, "\n")
	}
}

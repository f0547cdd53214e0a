package cli

import (
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"millrace/internal/compile"
	"millrace/internal/drift"
	"millrace/internal/run"
)

func driftCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "drift FILE", Short: "Compare the declared stores with the real files and tables", Args: takes(1, 1),
		Long:    "Compare the declared stores with the real files and tables, and list each repair with its impact.\nThe status is 1 when a difference can make a run fail.",
		Example: "  millrace drift sales.etl.yaml\n  millrace drift sales.etl.yaml --repair 1 --dry-run",
	}
	f := addFlags(command, "text", "json")
	chosen := command.Flags().Uint("repair", 0, "apply the repair with this `NUMBER`, and rewrite the file")
	dryRun := command.Flags().Bool("dry-run", false, "with --repair, print the diff and change nothing")
	command.RunE = func(command *cobra.Command, args []string) error {
		d, err := f.load(command.Context(), args[0], "")
		if err != nil {
			return err
		}
		params, _ := f.params(d.scenario) // loading has checked them
		findings, err := drift.Find(command.Context(), d.scenario, compile.Options{Params: params, Sources: run.World{}})
		switch {
		case err != nil:
			return failed(err)
		case *chosen > 0:
			return applyRepair(f, d, findings, int(*chosen), *dryRun)
		case f.format == "json":
			err = emitJSON(f, struct {
				Findings []drift.Finding `json:"findings"`
			}{findings})
		default:
			err = f.emit(func(w io.Writer) error { writeDrift(w, findings); return nil })
		}
		if err == nil && slices.ContainsFunc(findings, drift.Finding.Breaks) {
			return errSaid
		}
		if err != nil {
			return err
		}
		return d.complain()
	}
	return command
}

func applyRepair(f *flags, d *design, findings []drift.Finding, number int, dryRun bool) error {
	var repairs []drift.Repair
	for _, finding := range findings {
		repairs = append(repairs, finding.Repairs...)
	}
	if number > len(repairs) {
		return fmt.Errorf("there is no repair %d; without --repair they are listed", number)
	}
	repair := repairs[number-1]
	say(os.Stderr, "%s. %s\n", repair.Title, repair.Impact)
	return f.rewrite(d.scenario, repair.Scenario, dryRun)
}

func writeDrift(w io.Writer, findings []drift.Finding) {
	if len(findings) == 0 {
		say(w, "Every declared store matches its data.\n")
	}
	number := 0
	for _, finding := range findings {
		say(w, "%s: %s\n", finding.Store, printable(finding.Message))
		for _, repair := range finding.Repairs {
			number++
			say(w, "  %d. %s. %s\n", number, printable(repair.Title), printable(repair.Impact))
		}
	}
}

package cli

import (
	"io"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"millrace/metrics"
)

func metricsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "metrics FILE...", Short: "Measure a design, or several side by side", Args: takes(1, math.MaxInt),
		Long: "Measure the size, length, complexity, cohesion and coupling of each store and activity,\nand count each process's nodes and actions. Several designs are set side by side.",
		Example: `  millrace metrics sales.etl.yaml
  millrace metrics sales.etl.yaml -o report.html
  millrace metrics serial.etl.yaml merged.etl.yaml`,
	}
	f := addFlags(command, "text", "json", "html", "markdown", "csv")
	command.RunE = func(command *cobra.Command, paths []string) error {
		reports := make([]*metrics.Report, len(paths))
		for i, path := range paths {
			d, err := f.loadSound(command.Context(), path)
			if err != nil {
				return err
			}
			reports[i] = metrics.Of(d.Plan)
		}
		tellApart(reports, paths)
		return f.emit(func(w io.Writer) error { return failed(metrics.Write(command.Context(), w, f.format, reports...)) })
	}
	return command
}

// tellApart names designs by their files if any two have the same name.
func tellApart(reports []*metrics.Report, paths []string) {
	for i, report := range reports {
		if slices.ContainsFunc(reports[:i], func(other *metrics.Report) bool { return other.Name == report.Name }) {
			for j, path := range paths {
				reports[j].Name = path
			}
			return
		}
	}
}

package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"millrace/internal/experiment"
	"millrace/metrics"
)

// raceFlags have the metrics command time its designs.
type raceFlags struct {
	*timingFlags
	command *cobra.Command
	wanted  bool
}

func addRaceFlags(command *cobra.Command) *raceFlags {
	r := &raceFlags{command: command}
	command.Flags().BoolVar(&r.wanted, "measure", false, "also run the designs on scratch targets, and say which is faster")
	r.timingFlags = addTimingFlags(command, 5)
	return r
}

// race times the designs if that is wanted, and otherwise returns nil.
func (r *raceFlags) race(ctx context.Context, f *flags, paths []string, reports []*metrics.Report) (*experiment.Comparison, error) {
	if !r.wanted {
		for _, name := range []string{"engine", "server", "master", "repeats", "warmups"} {
			if r.command.Flags().Changed(name) {
				return nil, fmt.Errorf("--%s is for timing the designs; add --measure", name)
			}
		}
		return nil, nil
	}
	settings, err := r.settings()
	if err == nil {
		err = settings.Check()
	}
	if err != nil {
		return nil, err
	}
	variants := make([]experiment.Variant, len(paths))
	for i, path := range paths {
		d, err := f.load(ctx, path, "")
		if err != nil {
			return nil, err
		}
		params, _ := f.params(d.scenario) // load has refused any fault
		if variants[i] = (experiment.Variant{Name: reports[i].Name, Scenario: d.scenario, Params: params}); variants[i].Name == "" {
			variants[i].Name = path
		}
	}
	defer r.bar.clear()
	comparison, err := experiment.Race(ctx, variants, settings)
	return comparison, failed(err)
}

// writeMetrics writes the reports and, unless it is nil, the comparison of their times.
func writeMetrics(ctx context.Context, w io.Writer, format string, reports []*metrics.Report, comparison *experiment.Comparison) error {
	if comparison == nil {
		return metrics.Write(ctx, w, format, reports...)
	}
	for i, timed := range comparison.Variants {
		reports[i].WithRun(timed.Last.Median())
	}
	var report bytes.Buffer
	if err := metrics.Write(ctx, &report, format, reports...); err != nil {
		return err
	}
	whole, err := comparison.AddTo(report.Bytes(), format)
	if err == nil {
		_, err = w.Write(whole)
	}
	return err
}

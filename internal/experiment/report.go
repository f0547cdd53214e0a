package experiment

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"time"

	"millrace/internal/words"
)

// Write writes the result as "text", "markdown", "html", "json" or "csv".
func (r *Result) Write(w io.Writer, format string) error {
	switch format {
	case "json":
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(r)
	case "csv":
		return r.writeCSV(w)
	case "html":
		return r.writeHTML(w)
	case "text", "markdown":
		out := wrapped(r.setting())
		for _, s := range []section{r.verdicts(), r.claims(), r.correlations(), r.throughputs()} {
			if format == "text" {
				out += "\n" + s.text()
			} else {
				out += "\n" + s.markdown("####")
			}
		}
		_, err := io.WriteString(w, out)
		return err
	}
	return fmt.Errorf("the experiment cannot be written as %s: choose text, markdown, html, json or csv", format)
}

func sizeName(size int) string {
	kilobytes := float64(size*baseRows*rowBytes) / 1000
	if kilobytes < 1000 {
		return fmt.Sprintf("%.0f KB", kilobytes)
	}
	return strconv.FormatFloat(float64(int(kilobytes/100+0.5))/10, 'f', -1, 64) + " MB"
}

func (r *Result) setting() string {
	text := fmt.Sprintf("%s on %s (%s), at %s up to %s: %s and %s, seed %d, in %s. ", words.Count(r.Graphs, "graph"), r.Engine.Title(), r.Machine,
		words.Count(len(r.Sizes), "size"), words.Count(r.largest()*baseRows, "row"), words.Count(r.Warmups, "warm-up"), words.Count(r.Repeats, "repeat"),
		r.Seed, time.Duration(r.Seconds*float64(time.Second)).Round(time.Second))
	if r.Equal {
		return text + fmt.Sprintf("All graphs gave equal rows. Repeats on the largest data vary by %.0f%%.", 100*r.Noise)
	}
	text += "The graphs did not give equal rows, so there are no verdicts."
	for _, s := range r.Samples {
		if s.Difference != "" {
			text += fmt.Sprintf(" %s on %s gave %s.", s.Graph, sizeName(s.Size), s.Difference)
		}
	}
	return text
}

func (r *Result) verdicts() section {
	s := section{Title: "Verdicts", Header: []string{"", "Hypothesis", "On " + r.Engine.Title(), "The paper, on SSIS"}, Labels: 4, Notes: []string{rule}}
	for _, h := range r.Hypotheses {
		s.Rows = append(s.Rows, []string{h.ID, h.Says, string(h.Verdict), "confirmed"})
	}
	return s
}

func (c Claim) needs() string {
	if c.Above {
		return fmt.Sprintf("above %.2f", c.Limit)
	}
	return fmt.Sprintf("below %.2f", c.Limit)
}

func (r *Result) claims() section {
	s := section{
		Title: "Claims, on " + sizeName(r.largest()), Header: []string{"", "Throughput of", "Verdict", "Claimed", "Ratio (95% interval)"}, Labels: 4,
		Notes: []string{"A ratio of 0.50 is half the throughput; 1.00 is no change."},
	}
	for _, h := range r.Hypotheses {
		for _, c := range h.Claims {
			if c.Verdict != Untested {
				s.Rows = append(s.Rows, []string{h.ID, c.About, string(c.Verdict), c.needs(), c.Ratio.String()})
			}
		}
	}
	return s
}

func (r *Result) correlations() section {
	s := section{Title: "Correlation of each measure with throughput", Header: []string{"Measure"}, Labels: 1, Notes: []string{
		"Pearson's r over all the runs of a family, with its 95% interval. It tells how steady a trend is, and not how large. " +
			"The last column was not measured here: it has the paper's figures for SSIS on 65 KB and 6.5 MB.",
	}}
	for _, size := range r.Sizes {
		s.Header = append(s.Header, sizeName(size))
	}
	s.Header = append(s.Header, "Paper, SSIS")
	for _, f := range r.families() {
		row, paper := []string{f.key}, "none"
		for _, size := range r.Sizes {
			row = append(row, r.correlationOf(f.key, size).String())
		}
		if f.paper != nil {
			paper = fmt.Sprintf("%.2f, %.2f", f.paper[0], f.paper[1])
		}
		s.Rows = append(s.Rows, append(row, paper))
	}
	return s
}

// families lists those that were run.
func (r *Result) families() (found []family) {
	for _, f := range families {
		if len(r.series(f.key, r.largest())) > 0 {
			found = append(found, f)
		}
	}
	return found
}

func (r *Result) throughputs() section {
	s := section{Title: "Throughput in KB/ms", Header: []string{"Measure", "Family"}, Labels: 2, Notes: []string{
		"Medians, from the graph with the fewest nodes or actions to that with the most. The data counts by its size as CSV.",
	}}
	for _, size := range r.Sizes {
		s.Header = append(s.Header, sizeName(size))
	}
	for _, f := range r.families() {
		row := []string{f.key, f.title}
		for _, size := range r.Sizes {
			series := r.series(f.key, size)
			row = append(row, figure(series[0].Throughput)+" → "+figure(series[len(series)-1].Throughput))
		}
		s.Rows = append(s.Rows, row)
	}
	return s
}

func exact(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// writeCSV has a record for each run.
func (r *Result) writeCSV(w io.Writer) error {
	records := [][]string{{"engine", "graph", "family", "count", "measure", "size", "rows", "repeat", "seconds", "kb_per_ms", "equal"}}
	for _, s := range r.Samples {
		for i, seconds := range s.Seconds {
			records = append(records, []string{
				string(r.Engine), s.Graph, s.Family, strconv.Itoa(s.Count), exact(s.Measure), strconv.Itoa(s.Size), strconv.Itoa(s.Size * baseRows),
				strconv.Itoa(i + 1), exact(seconds), exact(s.throughput(seconds)), strconv.FormatBool(s.Difference == ""),
			})
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

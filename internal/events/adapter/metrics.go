package adapter

import (
	"strconv"
	"strings"
)

// MetricKind is a Prometheus type.
type MetricKind string

// The kinds of metric.
const (
	Counter MetricKind = "counter"
	Gauge   MetricKind = "gauge"
)

// Metric is a family of Prometheus samples. Its name and its labels' names are the program's own; label values may be any text.
type Metric struct {
	Name, Help string
	Kind       MetricKind
	Samples    []Sample
}

// Sample is one value of a metric.
type Sample struct {
	Labels []Label
	Value  float64
}

// Label tells a sample from the others of its metric.
type Label struct{ Name, Value string }

var (
	helpEscaper  = strings.NewReplacer(`\`, `\\`, "\n", `\n`)
	labelEscaper = strings.NewReplacer(`\`, `\\`, "\n", `\n`, `"`, `\"`)
)

// exposition writes metrics in Prometheus's text format.
func exposition(metrics []Metric) string {
	var b strings.Builder
	for _, m := range metrics {
		b.WriteString("# HELP " + m.Name + " " + helpEscaper.Replace(m.Help) + "\n")
		b.WriteString("# TYPE " + m.Name + " " + string(m.Kind) + "\n")
		for _, sample := range m.Samples {
			b.WriteString(m.Name + labelSet(sample.Labels) + " " + strconv.FormatFloat(sample.Value, 'f', -1, 64) + "\n")
		}
	}
	return b.String()
}

func labelSet(labels []Label) string {
	if len(labels) == 0 {
		return ""
	}
	pairs := make([]string, len(labels))
	for i, label := range labels {
		pairs[i] = label.Name + `="` + labelEscaper.Replace(strings.ToValidUTF8(label.Value, "\uFFFD")) + `"`
	}
	return "{" + strings.Join(pairs, ",") + "}"
}

package events

import (
	"errors"

	"millrace/internal/events/adapter"
)

// health is nil while the container takes events and nothing is away. It gives no reasons, which may name files and hosts.
func (c *Container) health() error {
	stats := c.Stats()
	if stats.Phase != Running {
		return errors.New("the container is stopping")
	}
	var troubles []error
	for _, trouble := range stats.Troubles {
		troubles = append(troubles, errors.New("waiting for "+trouble.What))
	}
	return errors.Join(troubles...)
}

// families gathers Prometheus metrics.
type families []adapter.Metric

// add adds a sample, with labels as pairs of name and value.
func (f *families) add(kind adapter.MetricKind, name, help string, value float64, labels ...string) {
	sample := adapter.Sample{Value: value}
	for i := 0; i < len(labels); i += 2 {
		sample.Labels = append(sample.Labels, adapter.Label{Name: labels[i], Value: labels[i+1]})
	}
	name = "millrace_" + name
	for i := range *f {
		if family := &(*f)[i]; family.Name == name {
			family.Samples = append(family.Samples, sample)
			return
		}
	}
	*f = append(*f, adapter.Metric{Name: name, Help: help, Kind: kind, Samples: []adapter.Sample{sample}})
}

func (f *families) counter(name, help string, count int64, labels ...string) {
	f.add(adapter.Counter, name+"_total", help, float64(count), labels...)
}

func (f *families) gauge(name, help string, value float64, labels ...string) {
	f.add(adapter.Gauge, name, help, value, labels...)
}

func (c *Container) metrics() []adapter.Metric {
	var f families
	s := c.Stats()
	f.counter("events_received", "Events made durable.", s.Received)
	f.counter("events_handled", "Events finished, however they ended.", s.Handled)
	f.counter("events_failed", "Events that failed.", s.Failed)
	f.counter("events_repeated", "Events that had taken effect before.", s.Repeats)
	f.counter("events_ignored", "Events that triggered nothing.", s.Ignored)
	f.counter("push_backs", "Times that a source was told to wait.", s.Refused)
	f.gauge("events_waiting", "Events that are durable and not yet handled.", float64(s.Waiting))
	f.gauge("events_kept", "Failed events that can be retried.", float64(s.Kept))
	f.gauge("lag_seconds", "How long the oldest waiting event has waited.", s.Lag.Seconds())
	f.gauge("latency_p50_seconds", "The median time from arrival to commit, of the latest events.", s.P50.Seconds())
	f.gauge("latency_p99_seconds", "The 99th percentile of the time from arrival to commit, of the latest events.", s.P99.Seconds())
	f.counter("answers_sent", "Answers that were delivered.", s.AnswersSent)
	f.gauge("answers_owed", "Answers that are yet to be delivered.", float64(s.AnswersOwed))
	f.gauge("troubles", "Targets, brokers and receivers that are away.", float64(len(s.Troubles)))
	for _, a := range s.Adapters {
		f.counter("adapter_events", "Events made durable, by adapter.", a.Received, "adapter", a.ID)
	}
	for _, e := range s.ETLets {
		const help = "Runs of an ETLet."
		f.counter("etlet_runs", help, e.Succeeded, "etlet", e.ID, "outcome", "success")
		f.counter("etlet_runs", help, e.Failed, "etlet", e.ID, "outcome", "failure")
	}
	for _, e := range s.Evaluators {
		for _, r := range e.Results {
			f.counter("evaluator_results", "How often an evaluator gave each of its first few results.", r.Count, "evaluator", e.ID, "result", r.Result)
		}
		for _, m := range e.Metrics {
			if m.Count > 0 {
				f.gauge("evaluator_metric", "The latest value of a metric that an evaluator judged.", m.Last, "evaluator", e.ID, "metric", m.Name)
			}
		}
	}
	return f
}

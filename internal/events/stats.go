package events

import "time"

// Phase is where a container is in its life.
type Phase string

// The phases.
const (
	Running  Phase = "running"
	Draining Phase = "draining" // it takes nothing new, and handles what it has acknowledged
	Stopped  Phase = "stopped"
)

// Stats is a container at one moment. Counts are since it started, unless they say otherwise.
type Stats struct {
	Phase   Phase
	Started time.Time

	Received int64 // made durable
	Handled  int64 // finished, however they ended
	Failed   int64 // of those handled
	Repeats  int64 // of those handled: had taken effect before
	Ignored  int64 // of those handled: triggered nothing
	Refused  int64 // times that a source was told to wait, because the container was behind

	Waiting int64         // durable and not yet handled, also from before the start
	Lag     time.Duration // how long the oldest of them has waited
	Kept    int64         // failed events that can be retried, also from before the start

	InRate, Rate float64       // events received, and handled, a second over the last few seconds
	P50, P99     time.Duration // from arrival to commit, of the latest events

	AnswersSent, AnswersOwed int64

	// Troubles are the faults of the world that are being waited out. A healthy container has none.
	Troubles []Trouble

	Adapters   []AdapterStats // each in file order
	ETLets     []ETLetStats
	Evaluators []EvaluatorStats
}

// Trouble is something that is away, and is tried again and again.
type Trouble struct {
	Parts  []string // the ids of the adapters, ETLets or evaluators that it holds up
	What   string   // in words: "the stores of Rate", "the broker", "the answers of High rating"
	Reason string
	Since  time.Time

	ofAdapter bool   // or of a schedule
	route     string // of answers
}

// AdapterStats counts an adapter's events.
type AdapterStats struct {
	ID                string
	Address           string // where it listens or looks, without secrets
	Received, Refused int64
}

// ETLetStats counts an ETLet's runs.
type ETLetStats struct {
	ID                string
	Succeeded, Failed int64
	Took              time.Duration // by all those runs, without their commits
}

// EvaluatorStats sums up an evaluator's results.
type EvaluatorStats struct {
	ID      string
	Count   int64
	Last    string        // the latest result
	Columns []string      // of the rows that it judges
	Recent  []Judged      // the latest few of them, oldest first
	Results []ResultCount // of the first few distinct results, in order of appearance
	Metrics []Metric      // the numeric columns of the rows that it judged
}

// Judged is a row of metrics and its result, as text.
type Judged struct {
	At     time.Time
	Row    []string
	Result string
}

// ResultCount says how often an evaluator gave a result.
type ResultCount struct {
	Result string
	Count  int64
}

// Metric sums up a numeric column that an ETLet publishes.
type Metric struct {
	Name                string
	Count               int64
	Last, Min, Max, Sum float64
}

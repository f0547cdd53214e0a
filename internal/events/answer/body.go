package answer

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"millrace/internal/event"
	"millrace/internal/events/state"
	"millrace/internal/expr"
	"millrace/internal/plan"
)

// body is what a receiver gets.
type body struct {
	Key       string                     `json:"key"`
	Event     string                     `json:"event"`
	Type      string                     `json:"type"`
	Evaluator string                     `json:"evaluator"`
	Result    json.RawMessage            `json:"result"`
	Metrics   map[string]json.RawMessage `json:"metrics"`
}

// Compose writes the answer for one row of metrics. Its key comes from the route and from identity, which names the event and the row.
func (r *Route) Compose(identity string, e *event.Event, result expr.Value, row plan.Row) state.Answer {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s", r.Name, identity))
	b := body{
		Key: hex.EncodeToString(sum[:16]), Event: e.ID, Type: e.Type,
		Evaluator: r.Evaluator.ID, Result: jsonOf(result), Metrics: map[string]json.RawMessage{},
	}
	for i, column := range r.Evaluator.Over.Op.Schema() {
		if !column.Hidden && i < len(row) {
			b.Metrics[column.Name] = jsonOf(row[i])
		}
	}
	text, _ := json.Marshal(b) // every part is valid
	return state.Answer{Key: b.Key, Route: r.Name, Body: text}
}

func jsonOf(v expr.Value) json.RawMessage {
	switch {
	case v.IsNull():
		return json.RawMessage("null")
	case v.Kind() == expr.Bool || (expr.Type{Kind: v.Kind()}).IsNumber():
		return v.Append(nil)
	}
	text, _ := json.Marshal(v.String())
	return text
}

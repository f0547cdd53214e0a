package simulate

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

const traceVersion = 1

// traceHead is a trace file but for its last key, "steps", which is written and read an entry at a time.
type traceHead struct {
	Version int               `json:"millrace_trace"`
	Seed    uint64            `json:"seed"`
	Rows    int               `json:"rows,omitempty"`
	Picks   []Pick            `json:"picks,omitempty"`
	Params  map[string]string `json:"params,omitempty"`
	Events  []string          `json:"events,omitempty"`
}

// traceEntry begins a visit, or else is a firing or an edit in it.
type traceEntry struct {
	Begin   *string             `json:"begin,omitempty"`
	Tasks   []string            `json:"tasks,omitempty"`
	Columns map[string][]string `json:"columns,omitempty"` // by place
	Dead    bool                `json:"ends_dead,omitempty"`

	Fire string        `json:"fire,omitempty"`
	Edit bool          `json:"edit,omitempty"`
	Take []traceTokens `json:"take,omitempty"`
	Give []traceTokens `json:"give,omitempty"`
}

type traceTokens struct {
	Place      string    `json:"place"`
	Row        []*string `json:"row,omitempty"`
	Count      int32     `json:"count,omitempty"` // 1 if left out
	Unreadable *string   `json:"unreadable,omitempty"`
}

// Write writes the trace as JSON, a step to a line.
func (t *Trace) Write(w io.Writer) error {
	head, err := json.Marshal(traceHead{traceVersion, t.options.Seed, t.options.Rows, t.options.Picks, t.options.Params, t.options.Events})
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w) // it keeps its first error for Flush
	_, _ = out.Write(head[:len(head)-1])
	separator := ",\"steps\":[\n"
	put := func(entry traceEntry) {
		line, failure := json.Marshal(entry)
		_, _ = out.WriteString(separator)
		_, _ = out.Write(line)
		separator, err = ",\n", errors.Join(err, failure)
	}
	for _, v := range t.visits {
		put(traceEntry{Begin: &v.page, Tasks: v.tasks, Columns: v.columns(), Dead: v.dead})
		for _, s := range v.steps {
			put(traceEntry{Fire: s.transition, Edit: s.transition == "", Take: tokensToFile(s.takes), Give: tokensToFile(s.gives)})
		}
	}
	_, _ = out.WriteString("\n]}\n")
	return errors.Join(err, out.Flush())
}

// MarshalJSON returns what Write writes.
func (t *Trace) MarshalJSON() ([]byte, error) {
	var text bytes.Buffer
	err := t.Write(&text)
	return text.Bytes(), err
}

func (v *tracedVisit) columns() map[string][]string {
	columns := map[string][]string{}
	for _, s := range v.steps {
		for _, lots := range [][]tracedLot{s.takes, s.gives} {
			for _, lot := range lots {
				columns[lot.place.id] = lot.place.columns
			}
		}
	}
	return columns
}

func tokensToFile(lots []tracedLot) []traceTokens {
	written := make([]traceTokens, len(lots))
	for i, lot := range lots {
		texts, row := make([]string, len(lot.row)), make([]*string, len(lot.row))
		for j, value := range lot.row {
			if !value.IsNull() {
				texts[j], row[j] = value.String(), &texts[j]
			}
		}
		written[i] = traceTokens{Place: lot.place.id, Row: row}
		if lot.unreadable {
			written[i].Row, written[i].Unreadable = nil, row[0]
		}
		if lot.count > 1 {
			written[i].Count = lot.count
		}
	}
	return written
}

var errNoTrace = errors.New("this is not a Millrace trace")

// ReadTrace reads what Write has written.
func ReadTrace(r io.Reader) (*Trace, error) {
	buffered := bufio.NewReader(r)
	if mark, _ := buffered.Peek(3); string(mark) == "\ufeff" {
		_, _ = buffered.Discard(3)
	}
	reader := traceReader{Decoder: json.NewDecoder(buffered), trace: &Trace{}, names: map[string]string{}}
	if opening, err := reader.Token(); err != nil || opening != json.Delim('{') {
		return nil, errNoTrace
	}
	err := reader.object()
	switch head := reader.head; {
	case head.Version > traceVersion:
		return nil, fmt.Errorf("this trace has format %d, and needs a newer Millrace", head.Version)
	case head.Version < 1:
		return nil, errNoTrace
	case err != nil:
		return nil, fmt.Errorf("the trace is damaged after step %d: %w", reader.trace.Len(), inPlainWords(err))
	case len(reader.trace.visits) == 0:
		return nil, errors.New("the trace has no list of steps")
	default:
		reader.trace.options = Options{Seed: head.Seed, Rows: head.Rows, Picks: head.Picks, Params: head.Params, Events: head.Events}
	}
	return reader.trace, nil
}

func inPlainWords(err error) error {
	var wrongType *json.UnmarshalTypeError
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("it ends too soon")
	case errors.As(err, &wrongType):
		return fmt.Errorf("%s is out of place", wrongType.Value)
	}
	return err
}

type traceReader struct {
	*json.Decoder
	head   traceHead
	trace  *Trace
	places map[string]*tracedPlace
	names  map[string]string // so that each is kept once
}

func (r *traceReader) object() error {
	for r.More() {
		key, err := r.Token()
		if err != nil {
			return err
		}
		switch key {
		case "millrace_trace":
			err = r.Decode(&r.head.Version)
		case "seed":
			err = r.Decode(&r.head.Seed)
		case "rows":
			err = r.Decode(&r.head.Rows)
		case "picks":
			err = r.Decode(&r.head.Picks)
		case "params":
			err = r.Decode(&r.head.Params)
		case "events":
			err = r.Decode(&r.head.Events)
		case "steps":
			err = r.steps()
		default:
			err = r.Decode(new(json.RawMessage))
		}
		if err != nil {
			return err
		}
	}
	if _, err := r.Token(); err != nil {
		return err
	}
	if _, err := r.Token(); !errors.Is(err, io.EOF) {
		return errors.New("there is more text after its end")
	}
	return nil
}

func (r *traceReader) steps() error {
	if opening, err := r.Token(); err != nil || opening != json.Delim('[') {
		return errors.New("steps is not a list")
	}
	for r.More() {
		var entry traceEntry
		if err := r.Decode(&entry); err != nil {
			return err
		}
		if err := r.add(entry); err != nil {
			return err
		}
	}
	_, err := r.Token()
	return err
}

func (r *traceReader) add(entry traceEntry) error {
	switch {
	case entry.Begin != nil:
		r.trace.visits = append(r.trace.visits, &tracedVisit{page: *entry.Begin, tasks: entry.Tasks, dead: entry.Dead})
		r.places = map[string]*tracedPlace{}
		for id, columns := range entry.Columns {
			r.places[id] = &tracedPlace{id, columns}
		}
		return nil
	case len(r.trace.visits) == 0:
		return errors.New("the first entry must begin a page")
	case entry.Edit == (entry.Fire != ""):
		return errors.New("a step must be either a firing or an edit")
	case entry.Edit && (len(entry.Take) > 1 || len(entry.Give) > 1 || len(entry.Take)+len(entry.Give) == 0):
		return errors.New("an edit must add, change or remove one token")
	}
	if r.names[entry.Fire] == "" {
		r.names[entry.Fire] = entry.Fire
	}
	takes, errTakes := r.lots(entry.Take)
	gives, errGives := r.lots(entry.Give)
	if err := errors.Join(errTakes, errGives); err != nil {
		return err
	}
	v := r.trace.visits[len(r.trace.visits)-1]
	v.steps = append(v.steps, tracedStep{r.names[entry.Fire], takes, gives})
	return nil
}

func (r *traceReader) lots(written []traceTokens) ([]tracedLot, error) {
	lots := make([]tracedLot, len(written))
	for i, w := range written {
		lot := tracedLot{place: r.places[w.Place], count: max(w.Count, 1), unreadable: w.Unreadable != nil}
		switch {
		case lot.place == nil:
			return nil, fmt.Errorf("the columns of %s are not given", w.Place)
		case lot.unreadable:
			w.Row = []*string{w.Unreadable}
		case len(w.Row) != len(lot.place.columns):
			return nil, fmt.Errorf("a row of %s needs %d values, and has %d", w.Place, len(lot.place.columns), len(w.Row))
		}
		lot.row = make(plan.Row, len(w.Row))
		for j, text := range w.Row {
			if text != nil {
				lot.row[j] = expr.TextValue(*text)
			}
		}
		lots[i] = lot
	}
	return lots, nil
}

package factor

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"millrace/internal/expr"
	"millrace/internal/kinds"
	"millrace/internal/measure"
	"millrace/internal/plan"
	"millrace/model"
)

// Lowering is one factor while it is checked and lowered. The plan's processes are complete by then.
type Lowering struct {
	*kinds.Place
	Factor *plan.Factor
	Plan   *plan.Plan
	Env    expr.Env
	Around kinds.Surroundings
}

// Lower fills in the factor and, if it aborts, adds its gates to the processes.
func (l *Lowering) Lower() {
	f := l.Factor
	f.Range = plan.Range{Min: math.Inf(-1), Max: math.Inf(1), Unit: plan.Number}
	if l.Validate("a factor", slices.Concat(Settings, kinds.Common)); l.Failed() {
		f.Broken = true
		return
	}
	f.Measure, f.Aborts = strings.ToLower(l.text("measure")), kinds.IsOn(l.get("abort"))
	l.readProcess()
	switch m, isDesign := measure.Named(f.Measure); {
	case isDesign:
		l.lowerDesign(m)
	case f.Measure == Duration || f.Measure == RejectRate || f.Measure == Rows && l.text("store") == "":
		l.lowerRun()
	default:
		l.lowerData()
	}
	f.Broken = f.Broken || l.Failed()
}

// get returns a setting, unless it has no meaning for this measure.
func (l *Lowering) get(key string) model.Value {
	if at := slices.IndexFunc(Settings, func(s kinds.Setting) bool { return s.Key == key }); !Settings[at].Applies(Settings, l.Settings) {
		return model.Value{}
	}
	return l.Settings.Get(key)
}

func (l *Lowering) text(key string) string { return l.get(key).Text() }

func (l *Lowering) refuse(key, message, suggestion string) {
	l.Fail(key, l.Settings.Get(key), "bad-value", message, suggestion)
}

func (l *Lowering) isSound() bool { return !l.Failed() && !l.Factor.Broken }

func (l *Lowering) readProcess() {
	id := l.text("process")
	var ids []string
	for _, process := range l.Plan.Processes {
		if ids = append(ids, process.ID); process.ID == id {
			l.Factor.Process = process
		}
	}
	if id != "" && l.Factor.Process == nil {
		l.FailWith("process", l.get("process"), "", expr.Misnamed("unknown-process", "there is no process "+id, id, ids))
	}
}

// Subjects lists what a design measure can be taken of, besides the whole design.
func Subjects(p *plan.Plan, m measure.Measure) (ids []string) {
	isOfModules := slices.Contains(measure.Architecture, m)
	for _, process := range p.Processes {
		if slices.Contains(measure.Counts, m) {
			ids = append(ids, process.ID)
			continue
		}
		for _, task := range process.Tasks {
			if !isOfModules || !task.IsPlain() {
				ids = append(ids, task.ID)
			}
		}
	}
	for _, store := range p.Stores {
		if isOfModules {
			ids = append(ids, store.ID)
		}
	}
	return ids
}

func (l *Lowering) lowerDesign(m measure.Measure) {
	f := l.Factor
	f.Aspect, f.Measure, f.Of = plan.OfDesign, m.Key, l.text("of")
	switch f.About = strings.ToLower(m.Title); f.Of {
	case "":
		f.About += " of the design"
	case "*":
		f.About = "the worst " + f.About
	default:
		if ids := Subjects(l.Plan, m); !slices.Contains(ids, f.Of) {
			l.FailWith("of", l.get("of"), "", expr.Misnamed("unknown-name", "nothing called "+f.Of+" has a measure "+m.Key, f.Of, ids))
		}
		f.About += " of " + f.Of
	}
	l.readRange(plan.Number)
}

func (l *Lowering) readRange(unit plan.Unit) {
	r := &l.Factor.Range
	r.Unit = unit
	r.Min, r.Max = l.bound("min", r.Min), l.bound("max", r.Max)
	switch {
	case l.text("min") == "" && l.text("max") == "":
		l.Fail("max", model.Value{}, "missing-setting", "a factor needs the range that it is expected in", "Give it a min, a max or both.")
	case r.Min > r.Max:
		l.refuse("min", "min is above max, so the factor can never be met", "Swap them.")
	}
}

func (l *Lowering) bound(key string, open float64) float64 {
	text, unit := strings.ReplaceAll(l.text(key), " ", ""), l.Factor.Unit
	if text == "" {
		return open
	}
	number, isPercent := strings.CutSuffix(text, "%")
	if isPercent {
		number += "e-2" // rounds once, where a division would round twice
	}
	value, err := strconv.ParseFloat(number, 64)
	isNumber := err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
	switch {
	case unit == plan.Seconds:
		if seconds, ok := secondsIn(text); ok {
			return seconds
		}
		l.refuse(key, key+" must be a length of time", "Write one such as 90s, 5m, 36h or 2d.")
	case unit == plan.Share && (!isNumber || value < 0 || value > 1):
		l.refuse(key, key+" must be a share", "Write one from 0% to 100%.")
	case !isNumber:
		l.refuse(key, key+" must be a number", "Write one such as 0 or 2.5.")
	case isPercent && unit == plan.Number && slices.Contains([]string{Nulls, Duplicates, Orphans}, l.Factor.Measure):
		l.refuse(key, key+" is a share, but the factor counts rows", "Set share to true, or give a number of rows.")
	default:
		return value
	}
	return open
}

func secondsIn(text string) (float64, bool) {
	scale := 1.0
	if days, inDays := strings.CutSuffix(text, "d"); inDays {
		text, scale = days+"h", 24
	}
	length, err := time.ParseDuration(text)
	return length.Seconds() * scale, err == nil
}

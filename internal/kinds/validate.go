package kinds

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/words"
	"millrace/model"
)

// Place is a task, a store or another part of the file, to which diagnostics are tied.
type Place struct {
	ID       string // of the task or store, if it is one
	Line     int
	Settings model.Value
	Report   func(model.Diagnostic)

	faulty []string // the keys that have an error
}

// Part returns the place of one entry of a setting, such as an arrow under next. Its errors are this place's too.
func (p *Place) Part(key, entry string, settings model.Value) *Place {
	return &Place{ID: p.ID, Line: cmp.Or(settings.Line(), p.Line), Settings: settings, Report: func(d model.Diagnostic) {
		if d.Field, d.Entry = key, entry; d.Severity == model.Error {
			p.faulty = append(p.faulty, key)
		}
		p.Report(d)
	}}
}

// Failed reports whether an error has been found here.
func (p *Place) Failed() bool { return len(p.faulty) > 0 }

// Faulty reports whether an error has been found in this setting.
func (p *Place) Faulty(key string) bool { return slices.Contains(p.faulty, key) }

// Fail reports an error in a setting, on the line of `at` if it has one.
func (p *Place) Fail(key string, at model.Value, code, message, suggestion string) {
	p.faulty = append(p.faulty, key)
	p.say(model.Error, key, at, "", &expr.Error{Code: code, Message: message, Suggestion: suggestion})
}

// Warn reports a doubt about a setting.
func (p *Place) Warn(key, code, message, suggestion string) {
	p.say(model.Warning, key, p.Settings.Get(key), "", &expr.Error{Code: code, Message: message, Suggestion: suggestion})
}

// FailWith reports an error, which may be an *expr.Error, in a setting. about, if not empty, leads the message.
func (p *Place) FailWith(key string, at model.Value, about string, err error) {
	fault := &expr.Error{Code: "source", Message: err.Error()}
	errors.As(err, &fault)
	p.faulty = append(p.faulty, key)
	p.say(model.Error, key, at, about, fault)
}

func (p *Place) say(severity model.Severity, key string, at model.Value, about string, fault *expr.Error) {
	line := at.Line()
	if line == 0 {
		line = p.Line
	}
	d := model.Diagnostic{Severity: severity, Code: fault.Code, Message: fault.Message, Task: p.ID, Field: key, Suggestion: fault.Suggestion, Line: line,
		Entry: entryOf(p.Settings.Get(key), at, cmp.Or(about, fault.Wrong)), Wrong: fault.Wrong, Meant: fault.Meant}
	if about != "" {
		d.Message = about + ": " + d.Message
	}
	p.Report(d)
}

// entryOf returns the key of the pair that has a value. Among several, it prefers the one with this name.
func entryOf(pairs, value model.Value, name string) (key string) {
	for _, entry := range pairs.Entries() {
		if entry.Value.Line() == value.Line() && (entry.Value.Equal(value) || entry.Value.Get("type").Equal(value) && IsSet(value)) && (key == "" || entry.Key == name) {
			key = entry.Key
		}
	}
	return key
}

// Validate checks the keys and shapes of the settings. what names their owner, as in "a filter".
// Keys in `others` are allowed and left to the caller.
func (p *Place) Validate(what string, declared []Setting, others ...string) {
	p.validate(what, p.Settings, declared, others, "")
}

func (p *Place) validate(what string, settings model.Value, declared []Setting, others []string, parent string) {
	field := func(key string) string {
		if parent != "" {
			return parent
		}
		return key
	}
	known := slices.Clone(others)
	for _, setting := range declared {
		known = append(known, setting.Key)
	}
	var meant []string
	for _, entry := range settings.Entries() {
		if !slices.Contains(known, entry.Key) {
			at := Place{ID: p.ID, Line: entry.Line, Report: p.Report}
			fault := Misnamed("unknown-key", fmt.Sprintf("%s has no setting %s", what, entry.Key), entry.Key, known)
			at.FailWith(field(entry.Key), model.Value{}, "", fault)
			meant, p.faulty = append(meant, fault.Meant), append(p.faulty, field(fault.Meant))
		}
	}
	for _, setting := range declared {
		value, key := settings.Get(setting.Key), field(setting.Key)
		undecided := setting.When.Key != "" && p.Faulty(setting.When.Key)
		switch applies := setting.Applies(declared, settings); {
		case !IsSet(value) && setting.Required && applies && !undecided && !slices.Contains(meant, setting.Key):
			p.failMissing(what, key, setting, value)
		case !IsSet(value):
		case !applies && !undecided:
			p.say(model.Warning, key, value, "", &expr.Error{
				Code: "unused-setting", Message: fmt.Sprintf("%s has no effect unless %s is %s", setting.Key, setting.When.Key, words.List(setting.When.Values, "or")), Suggestion: "Remove it.",
			})
		default:
			p.validateShape(key, setting, value)
		}
	}
}

func (p *Place) failMissing(what, key string, setting Setting, value model.Value) {
	switch {
	case setting.IsArrow() && setting.Key == "from":
		p.Fail(key, value, "unconnected", "no rows come into this task", "Draw an arrow to it, or name a task under from.")
	case setting.IsLink():
		p.Fail(key, value, "dead-end", "no arrow leaves this step", "Draw an arrow to the step that follows, or to an end.")
	case setting.IsArrow():
		p.Fail(key, value, "unconnected", what+" needs a second flow", "Draw another arrow to it, or name a task under "+setting.Key+".")
	default:
		p.Fail(key, value, "missing-setting", fmt.Sprintf("%s needs its %s setting", what, setting.Key), setting.Help)
	}
}

func (p *Place) validateShape(key string, setting Setting, value model.Value) {
	bad := func(at model.Value, wanted string) {
		p.Fail(key, at, "bad-value", setting.Key+" must be "+wanted, setting.Help)
	}
	switch {
	case setting.Type == Custom || setting.Type == Steps || setting.Type == NextSteps || setting.Type == Branches || setting.Type == NestedList:
	case setting.Type == Nested && value.Shape() == model.Mapping:
		p.validate(setting.Key, value, setting.Fields, nil, key)
	case setting.IsMapping() || setting.Type == Nested:
		if value.Shape() != model.Mapping {
			bad(value, "pairs, written {name: value}")
		}
		p.validatePairs(key, setting, value)
	case setting.IsList():
		if value.Shape() == model.Mapping || slices.ContainsFunc(Items(value), func(v model.Value) bool { return v.Shape() != model.Scalar }) {
			bad(value, "a list of names, written [a, b]")
		}
	case value.Shape() != model.Scalar:
		bad(value, "a single value; put it in quotes if it starts with a bracket or holds a colon")
	case setting.Type == Choice && !slices.Contains(setting.Choices, strings.ToLower(value.Text())):
		p.FailWith(key, value, "", Misnamed("bad-value", fmt.Sprintf("%s cannot be %s", setting.Key, value.Text()), value.Text(), setting.Choices))
	case setting.Type == Flag && !IsOn(value) && !slices.Contains(no, strings.ToLower(value.Text())):
		bad(value, "true or false")
	case setting.Type == Duration:
		if _, ok := ParseDuration(value.Text()); !ok {
			bad(value, "a length of time with its unit: ms, s, m, h or d")
		}
	case setting.Type == Integer:
		if _, err := strconv.ParseInt(value.Text(), 10, 64); err != nil {
			bad(value, "a whole number")
		}
	}
	if setting.IsArrow() && !p.Faulty(key) && slices.ContainsFunc(setting.arrows(value), func(a Arrow) bool { return a.Task == "" }) {
		bad(value, "TASK or TASK.EXIT")
	}
}

func (p *Place) validatePairs(key string, setting Setting, value model.Value) {
	for _, entry := range value.Entries() {
		switch shape := entry.Value.Shape(); {
		case strings.TrimSpace(entry.Key) == "":
			p.Fail(key, entry.Value, "bad-value", "an entry of "+setting.Key+" has no name", setting.Help)
		case shape == model.Null && (setting.Type == NamedValues || setting.Type == Formulas):
		case shape != model.Scalar:
			p.Fail(key, entry.Value, "bad-value", entry.Key+" in "+setting.Key+" needs a single value", "Inside {braces}, put a value that holds a comma or a colon in quotes.")
		}
	}
}

package perspective

import (
	"fmt"
	"strings"
	"time"

	"millrace/internal/plan"
	"millrace/internal/run/history"
	"millrace/internal/words"
)

// Section is one perspective in words.
type Section struct {
	Title string
	Lines []Line
}

// Line is a few words that head it, something to go to, and a remark. Each may be empty.
type Line struct {
	Word string
	Link Link
	Text string
	Bad  bool // it tells of a failure
}

// Sections returns why, what and how.
func (v *View) Sections() []Section {
	return []Section{{"Why · conceptual", v.why()}, {"What · logical", v.what()}, {"How · physical", v.how()}}
}

func (v *View) why() (lines []Line) {
	add := func(word string, link Link, text string) {
		lines = append(lines, Line{Word: word, Link: link, Text: text})
	}
	c := v.Why
	if c.Description != "" {
		add("", Link{}, c.Description)
	}
	if c.Contact != "" {
		add("contact", Link{}, c.Contact)
	}
	if c.Concept != nil {
		add("represents", c.Concept.Link, c.Concept.Description)
	}
	for _, role := range c.Roles {
		if role.Link != v.Link {
			add("role", role.Link, role.Description)
		} else if role.Player.ID != "" {
			add("played by", role.Player, "")
		}
		if role.Owner != nil {
			add("owner", *role.Owner, "")
		}
	}
	for _, role := range c.AnswersFor {
		add("answers for", role.Link, role.Description)
	}
	for _, r := range c.DependsOn {
		add("depends on", r.To, r.Remark())
	}
	for _, r := range c.NeededBy {
		add("needed by", r.From, r.Remark())
	}
	for _, r := range c.Suitable {
		if r.From == v.Link || v.Sort == plan.ARole && len(c.Roles) > 0 && r.From == c.Roles[0].Player {
			add("can replace", r.To, r.Remark())
		} else {
			add("alternative", r.From, r.Remark())
		}
	}
	return lines
}

// Remark gives the reason, the columns and the way.
func (r Relation) Remark() string {
	var via []string
	for _, link := range r.Via {
		via = append(via, link.Name)
	}
	if via != nil {
		via[0] = "via " + via[0]
	}
	return joined(r.DueTo, strings.Join(r.Wrt, ", "), strings.Join(via, " → "))
}

func joined(parts ...string) (text string) {
	for _, part := range parts {
		if text != "" && part != "" {
			text += " · "
		}
		text += part
	}
	return text
}

func (v *View) what() (lines []Line) {
	l := v.What
	for _, store := range l.Stores {
		lines = append(lines, Line{Word: "store", Link: store})
	}
	for _, field := range l.Fields {
		lines = append(lines, Line{Word: "field", Text: field})
	}
	for _, use := range l.Uses {
		switch ofProcess := v.How.Engine != ""; {
		case ofProcess && use.Mode == reads:
			lines = append(lines, Line{Word: "reads", Link: use.Store})
		case ofProcess:
			lines = append(lines, Line{Word: "writes", Link: use.Store, Text: use.Mode})
		case use.Mode == reads:
			lines = append(lines, Line{Word: "read by", Link: use.Process})
		default:
			lines = append(lines, Line{Word: "written by", Link: use.Process, Text: use.Mode})
		}
	}
	for _, column := range l.Columns {
		if column.Key {
			column.Type += ", key"
		}
		lines = append(lines, Line{Word: "columns", Text: joined(column.Name, column.Type)})
	}
	for _, task := range l.Tasks {
		lines = append(lines, Line{Word: "tasks", Link: task.Link, Text: task.Kind})
	}
	return lines
}

func (v *View) how() (lines []Line) {
	p := v.How
	if p.Engine != "" {
		lines = append(lines, Line{Word: "engine", Text: p.Engine})
	}
	for _, place := range p.Places {
		if place.Store == v.Link {
			lines = append(lines, Line{Word: "location", Text: place.Location}, Line{Word: "engine", Text: place.Engine})
		} else {
			lines = append(lines, Line{Word: "location", Link: place.Store, Text: joined(place.Location, place.Engine)})
		}
	}
	for _, mark := range p.Marks {
		lines = append(lines, Line{Word: "watermark", Text: mark.String(), Bad: mark.Trouble != ""})
	}
	for _, run := range p.Runs {
		parts := []string{run.Started.Local().Format("2 Jan 15:04"), string(run.State)}
		if run.State == history.Committed {
			parts = append(parts, words.Count(run.Written, "row"), history.Brief(time.Duration(run.Seconds*float64(time.Second))))
		}
		if p.Engine == "" {
			parts = append(parts, run.Process.Name)
		}
		lines = append(lines, Line{Word: fmt.Sprint("run ", run.ID), Text: joined(parts...), Bad: run.State == history.Aborted || run.State == history.Interrupted})
	}
	if p.Trouble != "" {
		lines = append(lines, Line{Word: "runs", Text: p.Trouble, Bad: true})
	} else if len(lines) > 0 && len(p.Runs) == 0 {
		lines = append(lines, Line{Word: "runs", Text: "none recorded yet"})
	}
	return lines
}

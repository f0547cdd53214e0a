package net

import (
	"slices"

	"millrace/internal/draw"
	"millrace/internal/words"
	"millrace/simulate"
)

// Caption is two lines on how a net stands.
type Caption struct {
	Icon             string
	Color            draw.Color
	Headline, Detail string
}

// Narrate says what has just happened, or why nothing more can.
func Narrate(pages []simulate.Page, state simulate.State) Caption {
	page := pages[state.Page]
	isDead := !slices.ContainsFunc(state.Transitions, func(a simulate.Activity) bool { return a.Bindings > 0 })
	switch {
	case len(page.Places) == 0 && len(pages) == 1:
		return Caption{"info", draw.Muted, "There is no net yet", "Add an input in the Design view, and its rows appear here as tokens."}
	case isDead && len(state.Stuck) > 0:
		return stuckCaption(state, state.Stuck[0])
	case state.Finished:
		return Caption{"ok", draw.Success, "Finished after " + words.Count(state.Firings, "firing"), "No row is stuck. Nothing was written: click a place to see the rows that would be."}
	case state.Committed:
		return Caption{"ok", draw.Success, page.Name + " has ended with no row stuck", "Step on to " + pages[state.Page+1].Name + ", which starts from these rows."}
	case state.Last != nil:
		headline := title(page.Transitions[state.Last.Transition]) + " fired"
		if state.Last.Change != "" {
			headline += ": " + state.Last.Change
		} else if guard := page.Transitions[state.Last.Transition].Guard; guard != "" {
			headline += " [" + guard + "]" // the row under it may be cut before the column that decided
		}
		return Caption{"step", draw.Accent, headline, describe(page, *state.Last)}
	}
	return Caption{"info", draw.Muted, page.Name + " is at its first marking", "Click a lit transition to fire it, or press Step to fire one at random."}
}

// Undone says which firing has been taken back.
func Undone(page simulate.Page, firing simulate.Binding) Caption {
	return Caption{"back", draw.Accent, "Took back " + title(page.Transitions[firing.Transition]), describe(page, firing)}
}

// WhyNot says why a transition is not enabled.
func WhyNot(page simulate.Page, state simulate.State, transition int) Caption {
	t, activity := page.Transitions[transition], state.Transitions[transition]
	if i := slices.IndexFunc(state.Stuck, func(s simulate.Stuck) bool { return s.Task == t.Task }); i >= 0 {
		return stuckCaption(state, state.Stuck[i])
	}
	why := "None of the rows before it meets its guard."
	switch {
	case t.Once && activity.Fired > 0:
		why = "It fires once, and it has."
	case t.Once:
		why = "It takes all its rows at once, so it waits until everything upstream has drained."
	case activity.Waits:
		why = "It waits until its reference has been gathered."
	case state.Tokens[t.Takes[0]] == 0:
		why = "The place before it is empty."
	}
	return Caption{"info", draw.Muted, title(t) + " is not enabled", why}
}

func stuckCaption(state simulate.State, stuck simulate.Stuck) Caption {
	name, rows := stuck.Name, 0
	for _, n := range state.StuckTokens {
		rows += n
	}
	headline, detail := "A run would abort at "+name, stuck.Cause
	if rows > 0 && stuck.Row != "" {
		headline = words.Count(rows, "row") + " stuck: a run would abort at " + name
	}
	if stuck.Row != "" {
		detail += " (" + stuck.Row + ")"
	}
	return Caption{"error", draw.Danger, headline, detail}
}

// title names a transition among the others of its task.
func title(t simulate.Transition) string {
	if t.Case == "" {
		return t.Name
	}
	return t.Name + " (" + t.Case + ")"
}

// describe says what a binding takes and gives.
func describe(page simulate.Page, b simulate.Binding) string {
	switch t := page.Transitions[b.Transition]; {
	case t.Once:
		return "Took " + words.Count(b.Takes, "row") + " and gave " + words.Count(b.Gives, "row") + "."
	case len(t.Gives) == 0:
		return "Dropped " + b.Row
	case b.Gives != 1:
		return words.Count(b.Gives, "row") + " from " + b.Row
	}
	return "Took " + b.Row
}

package cli

import (
	"io"

	"github.com/spf13/cobra"

	"millrace/internal/perspective"
	"millrace/internal/plan"
	"millrace/internal/words"
)

type overviewJSON struct {
	Stakeholders []perspective.Meaning  `json:"stakeholders"`
	Concepts     []perspective.Meaning  `json:"concepts"`
	Roles        []perspective.Role     `json:"roles"`
	Relations    []perspective.Relation `json:"relations"`
}

func perspectivesCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "perspectives FILE [ID]", Short: "Say why a store or a process exists, what it is, and how it runs", Args: takes(1, 2),
		Long: "Show the conceptual, logical and physical perspectives of a store, a process, a concept, a stakeholder or a role.\n" +
			"Without an ID, list the stakeholders, concepts and roles, and who depends on whom for which columns.",
		Example: "  millrace perspectives sales.etl.yaml fact_sales --transitive",
	}
	f := addFlags(command, "text", "json")
	transitive := command.Flags().Bool("transitive", false, "follow dependencies all the way")
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		d, err := f.load(ctx, args[0], "")
		if err != nil {
			return err
		}
		design := perspective.Of(d.scenario, d.Plan)
		if len(args) == 1 {
			relations := append([]perspective.Relation{}, design.Relations(ctx, *transitive)...)
			err = emitAs(f, overviewJSON{design.Meanings(plan.AStakeholder), design.Meanings(plan.AConcept), design.Roles(), relations}, writeOverview)
		} else if party, unknown := design.Find(args[1]); unknown != nil {
			err = unknown
		} else {
			err = emitAs(f, design.View(ctx, party, *transitive), writePerspectives)
		}
		if err != nil {
			return err
		}
		return d.complain()
	}
	return command
}

// emitAs sends a result as JSON or as text, as --format says.
func emitAs[T any](f *flags, result T, text func(io.Writer, T)) error {
	if f.format == "json" {
		return emitJSON(f, result)
	}
	return f.emit(func(w io.Writer) error { text(w, result); return nil })
}

func writeOverview(w io.Writer, o overviewJSON) {
	say(w, "%s, %s, %s and %s.\n", words.Count(len(o.Stakeholders), "stakeholder"), words.Count(len(o.Concepts), "concept"),
		words.Count(len(o.Roles), "declared role"), words.Count(len(o.Relations), "relation"))
	meanings := func(heading string, list []perspective.Meaning) {
		var lines [][]string
		for _, m := range list {
			lines = append(lines, []string{m.ID, m.Name, m.Description})
		}
		writeSection(w, lines, heading, "Name", "Description")
	}
	meanings("Stakeholder", o.Stakeholders)
	meanings("Concept", o.Concepts)
	var roles, relations [][]string
	for _, role := range o.Roles {
		owner := ""
		if role.Owner != nil {
			owner = role.Owner.ID
		}
		roles = append(roles, []string{role.ID, spellLink(role.Player), owner, role.Description})
	}
	for _, r := range o.Relations {
		relations = append(relations, []string{spellLink(r.From), r.As, spellLink(r.To), r.Remark()})
	}
	writeSection(w, roles, "Role", "Played by", "Owner", "Description")
	writeSection(w, relations, "Party", "As", "Relates to", "Due to, and with respect to")
}

func spellLink(link perspective.Link) string { return string(link.Sort) + " " + link.ID }

func writePerspectives(w io.Writer, view *perspective.View) {
	if say(w, "%s", printable(spellLink(view.Link))); view.Name != view.ID {
		say(w, ": %s", printable(view.Name))
	}
	say(w, "\n")
	for _, section := range view.Sections() {
		if len(section.Lines) > 0 {
			say(w, "\n%s\n", section.Title)
		}
		last := ""
		for _, line := range section.Lines {
			word, text := line.Word, line.Link.ID
			if word == last {
				word = ""
			}
			if last = line.Word; text != "" && line.Text != "" {
				text += ": "
			}
			if last == "" {
				say(w, "  %s\n", printable(line.Text))
			} else {
				say(w, "  %-12s %s\n", word, printable(text+line.Text))
			}
		}
	}
}

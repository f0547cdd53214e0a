package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"millrace/internal/expr"
	"millrace/internal/lineage"
)

type impactJSON struct {
	Summary  string       `json:"summary"`
	Affected []effectJSON `json:"affected"`
	Minor    []effectJSON `json:"minor"`
}

type effectJSON struct {
	ID     string `json:"id"`
	How    string `json:"how"`
	Impact string `json:"impact"`
	Why    string `json:"why"`
}

var changeFlags = []struct {
	name, usage string
	kind        lineage.ChangeKind
}{
	{"drop", "drop a column, a store or a task, as `ID[.COLUMN]`", lineage.Drop},
	{"add", "add a column, as `ID.COLUMN[=TYPE]`; text if no type is given", lineage.Add},
	{"retype", "give a column another type, as `ID.COLUMN=TYPE`", lineage.Retype},
	{"condition", "change the condition of the task or store with this `ID`", lineage.Recondition},
	{"grouping", "change a grouping, as `ID[.COLUMN]`; the column leaves it or joins it", lineage.Regroup},
}

func impactCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "impact FILE CHANGE", Short: "Say what a change would break", Args: takes(1, 1),
		Long: "Say what a change would do, without making it. The impact is direct on what must be edited,\n" +
			"and implicit on what would still run but may give other rows.",
		Example: `  millrace impact sales.etl.yaml --drop order_lines.discount
  millrace impact sales.etl.yaml --retype order_lines.quantity=text`,
	}
	f := addFlags(command, "text", "json")
	given := make([][]string, len(changeFlags))
	for i, flag := range changeFlags {
		command.Flags().StringArrayVar(&given[i], flag.name, nil, flag.usage)
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		change, err := changeOf(given)
		if err != nil {
			return err
		}
		return f.ask(command.Context(), args[0], func(g *lineage.Graph) error {
			impact, err := g.Impact(command.Context(), change)
			switch {
			case err != nil:
				return err
			case f.format == "json":
				return emitJSON(f, impactJSON{impact.Summary(), jsonOfEffects(impact.Affected), jsonOfEffects(impact.Minor)})
			}
			return f.emit(func(w io.Writer) error { writeImpact(w, impact); return nil })
		})
	}
	return command
}

func changeOf(given [][]string) (lineage.Change, error) {
	var changes []lineage.Change
	for i, values := range given {
		for _, value := range values {
			changes = append(changes, lineage.Change{Kind: changeFlags[i].kind, Of: value})
		}
	}
	if len(changes) != 1 {
		return lineage.Change{}, errors.New("name one change, with --drop, --add, --retype, --condition or --grouping")
	}
	change := changes[0]
	at := strings.LastIndexByte(change.Of, '=')
	switch {
	case at < 0 && change.Kind == lineage.Retype:
		return change, fmt.Errorf("--retype needs the new type, as in %s=text", change.Of)
	case at < 0 || change.Kind != lineage.Add && change.Kind != lineage.Retype:
		return change, nil
	}
	var err error
	change.Type, err = expr.ParseType(change.Of[at+1:])
	if fault := new(expr.Error); errors.As(err, &fault) {
		err = fmt.Errorf("%s. %s", fault.Message, fault.Suggestion)
	}
	change.Of = change.Of[:at]
	return change, err
}

func jsonOfEffects(effects []lineage.Effect) []effectJSON {
	list := []effectJSON{}
	for _, e := range effects {
		impact := map[bool]string{true: "direct", false: "implicit"}[e.Direct]
		if list = append(list, effectJSON{e.ID(), e.How.String(), impact, e.Why}); e.AlsoDecides && e.Column != "" {
			list = append(list, effectJSON{e.ID(), lineage.Decides.String(), impact, lineage.Decides.Reason()})
		}
	}
	return list
}

func writeImpact(w io.Writer, impact *lineage.Impact) {
	say(w, "%s\n", impact.Summary())
	var direct, implicit [][]string
	for _, e := range append(impact.Affected, impact.Minor...) {
		switch how := e.How.String(); {
		case e.Direct:
			direct = append(direct, []string{e.ID(), e.Why})
		case e.AlsoDecides:
			implicit = append(implicit, []string{e.ID(), how + " and decides"})
		default:
			implicit = append(implicit, []string{e.ID(), how})
		}
	}
	writeSection(w, direct, "Direct", "Why it must be edited")
	writeSection(w, implicit, "Implicit", "How")
}

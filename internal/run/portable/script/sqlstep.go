package script

import (
	"regexp"
	"strconv"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run/statements"
)

// ownDollar is put after a $ of the author's that looks like a placeholder. Unicode keeps it out of texts.
const ownDollar = "\ufdd0"

var (
	placeholder = regexp.MustCompile(`\$(\d+)`)
	dotCommand  = regexp.MustCompile(`(?m)^\.`)
)

func split(step *plan.Step) ([]statements.Statement, error) {
	return statements.Split(placeholder.ReplaceAllString(step.SQL, "$$"+ownDollar+"$1"), step.Connection.Driver, step.Params)
}

func (e *exporter) againstSQL(step *plan.Step) string {
	if reason := e.againstConnection(step.Connection); reason != "" {
		return reason
	}
	all, err := split(step)
	if err != nil {
		return err.Error()
	}
	for _, statement := range all {
		if e.dialect == expr.DuckDB && dotCommand.MatchString(statement.SQL) {
			return "duckdb could take a line that starts with a dot for a command of its own"
		}
	}
	e.note("The SQL of step " + step.Name() + " is as its author wrote it. Read it before you run this.")
	return ""
}

// sqlStep writes a step's statements as one transaction.
func (e *exporter) sqlStep(step *plan.Step) {
	e.body.WriteString("\n" + comment("======== Step "+step.Name()+" ========"))
	e.only(expr.DuckDB, "USE "+e.catalogue(e.databaseOf(step.Connection)))
	e.say("BEGIN")
	all, _ := split(step) // its fault was a refusal
	for _, statement := range all {
		text := placeholder.ReplaceAllStringFunc(statement.SQL, func(mark string) string {
			n, _ := strconv.Atoi(mark[1:])
			return e.text(statement.Values[n-1])
		})
		switch text = strings.ReplaceAll(text, "$"+ownDollar, "$"); {
		case e.dialect == expr.Postgres && strings.ContainsAny(strings.ReplaceAll(text, "::", ""), `\:`): // psql would look for its commands and variables
			e.body.WriteString("SELECT " + e.text(text) + " \\gexec\n")
		case strings.Contains(text[strings.LastIndex(text, "\n")+1:], "--"):
			e.say(text + "\n")
		default:
			e.say(text)
		}
	}
	e.say("COMMIT")
}

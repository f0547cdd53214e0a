package ssis

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"millrace/internal/exchange/build"
	"millrace/internal/exchange/sqlcolumns"
)

const keptTSQL = "Its T-SQL is kept as written."

func (t *task) executeSQL() error {
	data, r := t.node.Child("ObjectData/SqlTaskData"), t.read()
	data.Ignore("@CodePage", "@BypassPrepare", "@TypeConversionMode")
	data.Default("@ResultType", "ResultSetType_None")
	if len(written(t.node)) > 0 {
		return errors.New("it puts results in variables, and a parameter cannot change in a run")
	}
	sql, err := r.setting(t.node, "SqlStatementSource", data.Text("@SqlStatementSource"))
	switch source := data.Text("@SqlStmtSourceType"); source {
	case "Variable":
		sql, err = template(r.variable(sql))
	case "", "DirectInput":
	default:
		return errors.New("its SQL is in another file")
	}
	if err == nil {
		sql, err = r.fixed(sql)
	}
	if err == nil {
		sql, err = bound(r, sql, data)
	}
	if err != nil {
		return err
	}
	connection, isTSQL := t.database(t.managerOf(data.Text("@Connection"), ""))
	if isTSQL {
		t.differs(keptTSQL)
	}
	timeout := ""
	if seconds := data.Text("@TimeOut"); seconds != "" && seconds != "0" {
		timeout = seconds + "s"
	}
	t.become("sql", build.Text("connection", connection), build.Text("sql", strings.ReplaceAll(sql, "\r", "")), build.Text("timeout", timeout))
	return nil
}

// bound writes each bound variable in the place of its ? or its @name.
func bound(r reader, sql string, data node) (string, error) {
	bindings, isProcedure := data.All("ParameterBinding"), data.Flag("@IsStoredProc")
	slices.SortStableFunc(bindings, func(a, b node) int { return cmp.Compare(a.Int("@ParameterName", 0), b.Int("@ParameterName", 0)) })
	var pieces, arguments []string
	for _, binding := range bindings {
		binding.Ignore("")
		term, err := r.variable(binding.Text("@DtsVariableName"))
		if err != nil {
			return "", err
		}
		if strings.HasPrefix(term.SQL, "rows(") {
			return "", errors.New("it is given a row count, which only a condition can read")
		}
		name := binding.Text("@ParameterName")
		pieces, arguments = append(pieces, term.Operand()), append(arguments, "@"+strings.TrimPrefix(name, "@")+" = "+term.Operand())
		if strings.HasPrefix(name, "@") && !strings.Contains(sql, "?") {
			sql = regexp.MustCompile(`(?i)`+regexp.QuoteMeta(name)+`\b`).ReplaceAllLiteralString(sql, term.Operand())
		}
	}
	if isProcedure && !strings.Contains(sql, "?") {
		return strings.TrimSpace("EXEC " + sql + " " + strings.Join(arguments, ", ")), nil
	}
	return sqlcolumns.Bind(sql, sqlcolumns.TSQL, pieces), nil
}

package kettle

import (
	"regexp"
	"strings"

	"millrace/internal/exchange/build"
)

// sqlPiece matches a quoted text, or a variable outside one.
var sqlPiece = regexp.MustCompile(`--[^\n]*|'(?:[^']|'')*'|\$\{[^{}]+\}`)

func sqlEntry(a *action) {
	s := a.asStep
	isOn := func(path string) bool { return strings.EqualFold(s.text(path), "T") || s.flag(path) }
	s.ignore("sendOneStatement", "sqlfilename", "sqlfilename_encoding")
	if isOn("sqlfromfile") {
		a.refuse("its SQL is in the file %s", s.text("sqlfilename"))
		return
	}
	sql := strings.ReplaceAll(s.text("sql"), "\r", "")
	if isOn("useVariableSubstitution") {
		sql = sqlPiece.ReplaceAllStringFunc(s.t.unfold(sql), func(piece string) string {
			if use := variableUse.FindStringSubmatch(piece); use != nil && piece == "'"+use[0]+"'" {
				a.step.Approximate("%s is sent as a value, which may need a cast", use[1])
				return s.param(use[1])
			} else if strings.HasPrefix(piece, "--") {
				return piece
			}
			return s.fixed(piece)
		})
	}
	if strings.Contains(strings.TrimRight(sql, "; \n\t"), ";") {
		a.step.Approximate("its statements are one transaction, so a failure undoes those before it")
	}
	a.become("sql", build.Text("connection", s.database().id), build.Text("sql", sql))
}

var plainTableName = regexp.MustCompile(`^(?:[A-Za-z_]\w*\.)?[A-Za-z_]\w*$`)

func tableExistsEntry(a *action) {
	s := a.asStep
	table := s.fixed(strings.TrimPrefix(s.text("schemaname")+"."+s.text("tablename"), "."))
	if !plainTableName.MatchString(table) {
		a.refuse("the table's name %s needs quotes", table)
	}
	a.step.Approximate("it queries the table, and any failure counts as a missing table")
	a.become("sql", build.Text("connection", s.database().id), build.Text("sql", "SELECT 1 FROM "+table+" WHERE 1 = 0"))
}

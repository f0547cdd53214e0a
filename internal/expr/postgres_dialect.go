package expr

import "strings"

func init() {
	grammars[Postgres] = grammar{typeName: pgType, literal: pgLiteral, quote: doubleQuoted, refusesText: pgRefusesText}
}

func pgType(t Type) string {
	if t.Kind == Decimal {
		return "numeric" + strings.TrimPrefix(t.String(), "decimal")
	}
	return [...]string{Untyped: "text", Int: "bigint", Float: "float8", Text: "text", Bool: "boolean", Date: "date", Timestamp: "timestamp"}[t.Kind]
}

func pgLiteral(v Value, t Type) string {
	switch v.kind {
	case Untyped:
		return "NULL::" + pgType(t)
	case Bool:
		return v.String()
	case Text:
		return pgString(v.text) + "::text"
	case Float:
		return "'" + floatText(v.Float()) + "'::float8"
	case Int, Decimal:
		if digits := v.String(); digits[0] != '-' {
			return digits + "::" + pgType(t)
		}
	}
	return "'" + v.String() + "'::" + pgType(t)
}

// pgString means the same whatever standard_conforming_strings is.
func pgString(s string) string {
	quoted := "'" + strings.ReplaceAll(s, "'", "''") + "'"
	if strings.Contains(s, `\`) {
		return "E" + strings.ReplaceAll(quoted, `\`, `\\`)
	}
	return quoted
}

func pgRefusesText(s string) string {
	if strings.Contains(s, "\x00") {
		return "PostgreSQL's text cannot hold the character U+0000"
	}
	return ""
}

package expr

import (
	"strings"
	"unicode/utf8"
)

// farthest bounds positions in a text, so that no engine overflows on them.
const farthest = 1_000_000_000

func near(v Value) int { return int(min(max(v.low, -farthest), farthest)) }

func sqlNear(x string) string {
	return "CASE WHEN " + x + " > 1000000000 THEN 1000000000 WHEN " + x + " < -1000000000 THEN -1000000000 ELSE " + x + " END"
}

func textParts() []*Function {
	test := func(name, doc, example string, holds func(s, part string) bool) *Function {
		return &Function{
			Name: name, Usage: name + "(text, part)", Doc: doc, Example: example, Result: "true",
			check: takes(BoolType, 0, TextType, TextType), sql: sqlCall(name),
			eval: func(_ *Call, v []Value) Value { return BoolValue(holds(v[0].text, v[1].text)) },
		}
	}
	end := func(name, doc, result string) *Function {
		return &Function{
			Name: name, Usage: name + "(text, n)", Doc: doc, Example: name + "('Münster', 3)", Result: result,
			check: takes(TextType, 0, TextType, IntType), sql: sql(name + "($1, " + sqlNear("$2") + ")"), eval: evalEnd,
		}
	}
	return []*Function{
		{
			Name: "length", Aliases: []string{"char_length", "character_length"}, Usage: "length(text)", Doc: "The number of characters (code points).",
			Example: "length('Köln')", Result: "4", check: takes(IntType, 0, TextType), sql: sqlCall("length"),
			eval: func(_ *Call, v []Value) Value { return IntValue(int64(utf8.RuneCountInString(v[0].text))) },
		},
		{
			Name: "substring", Aliases: []string{"substr"}, Usage: "substring(text, start[, length])", Doc: "The characters from start, counted from 1. Positions before 1 hold nothing.",
			Example: "substring('hello', 0, 3)", Result: "he", check: takes(TextType, 1, TextType, IntType, IntType), eval: evalSubstring, sql: substringSQL,
		},
		end("left", "The first n characters; for a negative n, all but the last.", "Mün"),
		end("right", "The last n characters; for a negative n, all but the first.", "ter"),
		{
			Name: "strpos", Aliases: []string{"position", "instr"}, Usage: "strpos(text, part), position(part IN text)", Doc: "Where part first starts, from 1; 0 when it is not there.",
			Example: "position('n' IN 'Köln')", Result: "4", check: takes(IntType, 0, TextType, TextType), sql: sqlCall("strpos"),
			eval: func(_ *Call, v []Value) Value {
				before, _, found := strings.Cut(v[0].text, v[1].text)
				if !found {
					return IntValue(0)
				}
				return IntValue(int64(utf8.RuneCountInString(before)) + 1)
			},
		},
		test("starts_with", "Whether text starts with part.", "starts_with('DE-123', 'DE')", strings.HasPrefix),
		test("ends_with", "Whether text ends with part.", "ends_with('a.csv', '.csv')", strings.HasSuffix),
		test("contains", "Whether part is in text.", "contains('Millrace', 'race')", strings.Contains),
		{
			Name: "split_part", Usage: "split_part(text, separator, n)", Doc: "The nth piece, from the end when n is negative; empty text when there is none.",
			Example: "split_part('a/b/c', '/', -1)", Result: "c", check: takes(TextType, 0, TextType, TextType, IntType),
			sql:  sql("CASE WHEN $1 IS NOT NULL AND $2 IS NOT NULL AND $3 IS NOT NULL THEN coalesce(" + pieceSQL + ", '') END"),
			eval: func(c *Call, v []Value) Value { return TextValue(evalPiece(c, v).text) },
		},
		{
			Name: "piece", Usage: "piece(text, separator, n)", Doc: "As split_part, but NULL when there is no such piece.",
			Example: "piece('a/b', '/', 3)", Result: "NULL", check: takes(TextType, 0, TextType, TextType, IntType), sql: sql(pieceSQL), eval: evalPiece,
		},
		{
			Name: "ascii", Usage: "ascii(text)", Doc: "The code point of the first character; 0 for empty text.", Example: "ascii('A')", Result: "65",
			check: takes(IntType, 0, TextType), sql: sql("CAST(ascii($1) AS BIGINT)"),
			eval: func(_ *Call, v []Value) Value {
				if v[0].text == "" {
					return IntValue(0)
				}
				first, _ := utf8.DecodeRuneInString(v[0].text)
				return IntValue(int64(first))
			},
		},
		{
			Name: "chr", Usage: "chr(n)", Doc: "The character with this code point.", Example: "chr(246)", Result: "ö",
			check: takes(TextType, 0, IntType), fails: func(c *Call) Expr { return Sentence("%v is no character", c.Args[0]) },
			sql: sql("CASE WHEN $1 BETWEEN 1 AND 55295 OR $1 BETWEEN 57344 AND 1114111 THEN TRY(chr(CAST($1 AS INTEGER))) END"),
			eval: func(_ *Call, v []Value) Value {
				if r := rune(near(v[0])); r > 0 && utf8.ValidRune(r) {
					return TextValue(string(r))
				}
				return Null
			},
		},
	}
}

var pieceSQL = "CASE WHEN $2 = '' THEN CASE WHEN $3 IN (1, -1) THEN $1 END WHEN $2 <> '' THEN list_extract(string_split($1, $2), " + sqlNear("$3") + ") END"

func evalPiece(_ *Call, v []Value) Value {
	pieces := []string{v[0].text}
	if v[1].text != "" {
		pieces = strings.Split(v[0].text, v[1].text)
	}
	n := near(v[2])
	if n < 0 {
		n += len(pieces) + 1
	}
	if n < 1 || n > len(pieces) {
		return Null
	}
	return TextValue(pieces[n-1])
}

func evalEnd(c *Call, v []Value) Value {
	text, n := []rune(v[0].text), near(v[1])
	if n < 0 {
		n += len(text)
	}
	n = min(max(n, 0), len(text))
	if c.Func.Name == "left" {
		return TextValue(string(text[:n]))
	}
	return TextValue(string(text[len(text)-n:]))
}

func evalSubstring(_ *Call, v []Value) Value {
	text := []rune(v[0].text)
	start, end := near(v[1])-1, len(text)
	if len(v) == 3 {
		end = min(end, start+near(v[2]))
	}
	if start = max(start, 0); start >= end {
		return TextValue("")
	}
	return TextValue(string(text[start:end]))
}

func substringSQL(c *Call) string {
	start := "(" + sqlNear("$2") + ")"
	if len(c.Args) == 2 {
		return "CASE WHEN $2 IS NOT NULL THEN substring($1, greatest(" + start + ", 1)) END"
	}
	return "CASE WHEN $2 IS NOT NULL AND $3 IS NOT NULL THEN substring($1, greatest(" + start + ", 1), greatest(" + sqlNear("$3") + " + least(" + start + " - 1, 0), 0)) END"
}

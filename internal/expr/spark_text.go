package expr

import (
	"strconv"
	"strings"
	"unicode"
)

func sparkTexts() map[string]spelling {
	trimming := func(name, side string) spelling {
		return spelling{sql: func(c *Call) string {
			if len(c.Args) == 1 {
				return name + "($1)"
			}
			return "trim(" + side + " $2 FROM $1)"
		}}
	}
	longest := strconv.Itoa(longestMade)
	padding := spelling{sql: func(c *Call) string {
		return c.Func.Name + "($1, CAST(CASE WHEN $2 < 0 THEN 0 WHEN $2 <= " + longest + " THEN $2 END AS INT), " + c.markOr(2, "' '") + ")"
	}}
	return map[string]spelling{
		"||":        sparkFixed("$1 || $2"),
		"concat":    {sql: func(c *Call) string { return "concat_ws('', " + c.marks(0, ", ") + ")" }},
		"concat_ws": {sql: sqlCall("concat_ws")},
		"lower":     sparkFixed(sparkLower("$1")),
		"upper":     sparkFixed("CASE WHEN length(upper($1)) = length($1) THEN upper($1) ELSE " + sparkEach("$1", ".", sparkCapital("piece")) + " END"),
		"initcap":   sparkFixed(sparkEach("$1", `[\p{L}\p{N}]*.`, sparkCapital("left(piece, 1)")+" || "+sparkLower("substring(piece, 2)"))),
		"reverse":   sparkFixed("reverse($1)"),
		"trim":      trimming("trim", "BOTH"), "ltrim": trimming("ltrim", "LEADING"), "rtrim": trimming("rtrim", "TRAILING"),
		"lpad": padding, "rpad": padding,
		"replace": {sql: sqlCall("replace")}, "translate": {sql: sqlCall("translate")},
		"repeat": sparkFixed("repeat($1, CAST(CASE WHEN $2 < 0 OR $1 = '' AND $2 >= 0 THEN 0 WHEN $2 <= " + longest + " div greatest(length($1), 1) THEN $2 END AS INT))"),
		"md5":    sparkFixed("md5($1)"), "sha1": sparkFixed("sha1($1)"), "sha256": sparkFixed("sha2($1, 256)"),
		"crc32":       sparkFixed("crc32(CAST($1 AS BINARY))"),
		"to_base64":   sparkFixed("translate(base64(CAST($1 AS BINARY)), chr(13) || chr(10), '')"),
		"from_base64": sparkFixed("try_validate_utf8(CAST(unbase64(CASE WHEN $1 RLIKE " + sparkText(`\A`+base64Digits+`\z`) + " THEN $1 END) AS STRING))"),
	}
}

// sparkLower goes letter for letter, where Spark gives İ two letters and a last Σ its own.
func sparkLower(x string) string { return "lower(replace(replace(" + x + ", 'İ', 'i'), 'Σ', 'σ'))" }

// sparkCapital is upper for one character. Where Spark would make several of it, only ß and some Greek ones change.
func sparkCapital(x string) string {
	small := "ß"
	for r := 'ᾀ'; r <= 'ῳ'; r++ {
		if unicode.IsTitle(unicode.ToUpper(r)) && unicode.IsLower(r) {
			small += string(r)
		}
	}
	return "CASE WHEN length(upper(" + x + ")) = 1 THEN upper(" + x + ") ELSE translate(" + x + ", '" + small + "', '" + upper(small) + "') END"
}

// sparkEach cuts a text into the matches of a Java pattern, and joins what change makes of each `piece`.
func sparkEach(x, pattern, change string) string {
	return "array_join(transform(regexp_extract_all(" + x + ", " + sparkText("(?s)"+pattern) + ", 0), piece -> " + change + "), '')"
}

func sparkTextParts() map[string]spelling {
	near := func(x string) string { return "CAST(" + sqlNear(x) + " AS INT)" }
	end := spelling{sql: func(c *Call) string {
		if n, known := sparkKnownPlace(c, 1); known {
			return c.Func.Name + "($1, " + n + ")"
		}
		return steps(near("$2"), c.Func.Name+"($1, CASE WHEN $a < 0 THEN length($1) + $a ELSE $a END)")
	}}
	piece := "split_part($1, $2, CASE WHEN $a <> 0 THEN $a END)"
	separators := "(length($1) - length(replace($1, $2, ''))) div greatest(length($2), 1)"
	return map[string]spelling{
		"length": sparkFixed("CAST(length($1) AS BIGINT)"),
		"substring": {sql: func(c *Call) string {
			start, startKnown := sparkKnownPlace(c, 1)
			length, lengthKnown := sparkKnownPlace(c, 2)
			const first = "CASE WHEN $a < 1 THEN 1 ELSE $a END"
			switch {
			case startKnown && len(c.Args) == 2:
				return "substring($1, " + start + ")"
			case startKnown && lengthKnown:
				return "substring($1, " + start + ", " + length + ")"
			case len(c.Args) == 2:
				return steps(near("$2"), "substring($1, "+first+")")
			}
			return steps(near("$2"), "substring($1, "+first+", "+near("$3")+" + least($a - 1, 0))")
		}},
		"left": end, "right": end,
		"strpos":      sparkFixed("CAST(instr($1, $2) AS BIGINT)"),
		"starts_with": {sql: sqlCall("startswith")}, "ends_with": {sql: sqlCall("endswith")}, "contains": {sql: sqlCall("contains")},
		"split_part": sparkFixed(steps(near("$3"), "CASE WHEN $a = 0 AND $1 IS NOT NULL AND $2 IS NOT NULL THEN '' ELSE "+piece+" END")),
		"piece":      sparkFixed(steps(near("$3"), "CASE WHEN abs($a) - 1 <= "+separators+" THEN "+piece+" END")),
		"ascii":      sparkFixed("CAST(ascii($1) AS BIGINT)"),
		// Spark's own chr stops at 255. The byte order mark keeps a second one from being taken for it.
		"chr": sparkFixed("decode(unhex('0000FEFF' || lpad(hex(CASE WHEN $1 BETWEEN 1 AND 55295 OR $1 BETWEEN 57344 AND 1114111 THEN $1 END), 8, '0')), 'UTF-32')"),
	}
}

// sparkKnownPlace returns an argument that is a constant above zero, which Spark understands as we do.
func sparkKnownPlace(c *Call, i int) (number string, known bool) {
	if i >= len(c.Args) {
		return "", false
	}
	literal, ok := c.Args[i].(*Constant)
	if !ok || literal.Value.low < 1 {
		return "", false
	}
	return strconv.Itoa(near(literal.Value)), true
}

// sparkLike drops the backslashes at which Spark would raise: it allows them only before %, _ and another.
func sparkLike(c *Call, fold func(string) string) string {
	pattern := fold("$2")
	if literal, ok := c.Args[1].(*Constant); !ok || strings.Contains(literal.Value.text, `\`) {
		pattern = "regexp_replace(" + pattern + ", " + sparkText(`(?s)(\\[%_\\])|\\(.)|(\\)\z`) + ", " + sparkText("$1$2$3$3") + ")"
	}
	return fold("$1") + " LIKE " + pattern
}

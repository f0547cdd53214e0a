package expr

import (
	"regexp/syntax"
	"strings"
	"sync"
)

// The case of letters beyond ASCII comes from ICU's root locale, since the database's own may be Turkish or know none.
const (
	pgByUnicode = ` COLLATE "und-x-icu"`
	// pgExpanding are the letters, other than ß, of which ICU makes several capitals.
	pgExpanding = `\u0149\u01f0\u0390\u03b0\u0587\u1e96-\u1e9a\u1f50\u1f52\u1f54\u1f56\u1f80-\u1faf\u1fb2-\u1fb4\u1fb6\u1fb7\u1fbc\u1fc2-\u1fc4` +
		`\u1fc6\u1fc7\u1fcc\u1fd2\u1fd3\u1fd6\u1fd7\u1fe2-\u1fe4\u1fe6\u1fe7\u1ff2-\u1ff4\u1ff6\u1ff7\u1ffc\ufb00-\ufb17`
	// pgWithIota are those of them that also have one capital.
	pgWithIota = "ᾀᾁᾂᾃᾄᾅᾆᾇᾐᾑᾒᾓᾔᾕᾖᾗᾠᾡᾢᾣᾤᾥᾦᾧᾳῃῳ"
)

func pgLetterCase() map[string]spelling {
	return map[string]spelling{
		"lower":   {sql: sql(pgCased("lower", pgLower("$1")))},
		"upper":   {sql: sql(pgCased("upper", pgUpper("$1")))},
		"initcap": {sql: func(*Call) string { return pgInitcap() }},
	}
}

const pgIsASCII = "octet_length($1) = length($1)"

// pgCased takes the quick way for ASCII text. The result has the collation C, so that it mixes with any other call.
func pgCased(name, beyondASCII string) string {
	return "CASE WHEN " + pgIsASCII + " THEN " + name + "($1" + pgByCodePoint + ") ELSE " + beyondASCII + pgByCodePoint + " END"
}

// pgLower goes letter for letter, where ICU would give İ a dot of its own and end a word with ς.
func pgLower(x string) string { return "lower(translate(" + x + ", 'İΣ', 'iσ')" + pgByUnicode + ")" }

// pgUpper takes the expanding letters out of a text that has any, and puts them back afterwards.
func pgUpper(x string) string {
	others := "upper(replace(" + pgReplacing(x, "["+pgExpanding+"]", "%") + ", 'ß', 'ẞ')" + pgByUnicode + ")"
	kept := "translate(" + pgReplacing(x, "[^%"+pgExpanding+"]", "") + ", '" + pgWithIota + "', '" + strings.ToUpper(pgWithIota) + "')"
	direct := "upper(translate(" + x + ", 'ß', 'ẞ')" + pgByUnicode + ")" + pgByCodePoint
	return "CASE WHEN length(" + direct + ") = length(" + x + ") THEN " + direct + " ELSE " + pgMerged(others, kept) + " END"
}

var pgInitcap = sync.OnceValue(func() string {
	numerals, _ := syntax.Parse(`[\p{Nl}\p{No}]`, syntax.Perl) // which [:alnum:] lacks
	inWord := "[[:alnum:]" + pgRanges(numerals.Rune) + "]"
	starts := pgWhen("NOT "+pgIsASCII, pgReplacing("$1"+pgByUnicode, "(?<="+inWord+")[^%]", "")+pgByCodePoint)
	rest := pgLower(pgReplacing("$1"+pgByUnicode, "(?<!"+inWord+").", "%"))
	return steps(starts, pgCased("initcap", pgMerged(rest, pgUpper("$a"))))
})

func pgReplacing(x, pattern, with string) string {
	return "regexp_replace(" + x + ", " + pgQuoted(pattern) + ", '" + with + "', 'g')"
}

// pgMerged puts the characters of fillers, in turn, in place of each % of x. A subquery would cost the parallel plan.
func pgMerged(x, fillers string) string {
	return "format(replace(" + x + ", '%', '%s')" + pgByCodePoint + ", VARIADIC string_to_array(" + fillers + pgByCodePoint + ", NULL))"
}

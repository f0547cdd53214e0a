package ldl

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Place is a place in a file, counted from 1, in characters.
type Place struct{ Line, Column int }

type lexemeKind uint8

const (
	endOfFile lexemeKind = iota
	word
	quotedName
	numeral
	quotedText
	sign
	remark
	flaw // its text is the complaint
)

// lexeme is one unit of a file's text.
type lexeme struct {
	kind       lexemeKind
	text       string // without quotes, and with one spelling for each sign
	start, end int    // in bytes
	Place
}

const (
	// directive starts a line that is a comment to any other reader of LDL++.
	directive = "%millrace"
	// joint is the dot within a name, as opposed to the one that ends a rule.
	joint = "·"
)

// signs lists each spelling with its meaning, the longer ones first.
var signs = [][2]string{
	{"~==", "~=="}, {"<-", "<-"}, {":-", "<-"}, {"←", "<-"}, {"==", "=="}, {"~=", "~="}, {"<>", "~="}, {"!=", "~="}, {`\=`, "~="}, {"≠", "~="},
	{"<=", "<="}, {"=<", "<="}, {"≤", "<="}, {">=", ">="}, {"≥", ">="}, {"||", "||"}, {"¬", "~"}, {`\+`, "~"}, {"−", "-"}, {"×", "*"},
}

var numberPattern = regexp.MustCompile(`^[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?`)

// scan divides a text, whose lines end in \n, into lexemes. The last is the end of the file.
func scan(source string) (all []lexeme) {
	at, last := Place{1, 1}, lexeme{}
	for i := 0; i < len(source); {
		r, size := utf8.DecodeRuneInString(source[i:])
		if !unicode.IsSpace(r) {
			var l lexeme
			l.kind, l.text, size = lexemeOf(source[i:], last.end == i && (last.kind == word || last.kind == quotedName))
			l.start, l.end, l.Place = i, i+size, at
			all, last = append(all, l), l
		}
		for _, r := range source[i : i+size] {
			if at.Column++; r == '\n' {
				at = Place{at.Line + 1, 1}
			}
		}
		i += size
	}
	return append(all, lexeme{start: len(source), end: len(source), Place: at})
}

func lexemeOf(rest string, afterName bool) (kind lexemeKind, text string, size int) {
	first, size := utf8.DecodeRuneInString(rest)
	second, _ := utf8.DecodeRuneInString(rest[size:])
	switch {
	case strings.HasPrefix(rest, directive+" "):
		return sign, directive, len(directive)
	case first == '%':
		line, _, _ := strings.Cut(rest, "\n")
		return remark, line, len(line)
	case first == '/' && second == '*':
		if end := strings.Index(rest[2:], "*/"); end >= 0 {
			return remark, rest[:end+4], end + 4
		}
		return flaw, "this comment has no closing */", len(rest)
	case first == '\'' || first == '"' || first == '`':
		return unquote(rest)
	case '0' <= first && first <= '9':
		digits := numberPattern.FindString(rest)
		return numeral, digits, len(digits)
	case isWordPart(first):
		if size = strings.IndexFunc(rest, func(r rune) bool { return !isWordPart(r) && !unicode.IsMark(r) }); size < 0 {
			size = len(rest)
		}
		return word, rest[:size], size
	case first == '.' && afterName && (isWordPart(second) || second == '`'):
		return sign, joint, 1
	case strings.HasPrefix(rest, "<-") && len(rest) > 2 && '0' <= rest[2] && rest[2] <= '9': // X<-1
		return sign, "<", 1
	case strings.ContainsRune("‘’“”", first):
		return flaw, "text goes between straight quotes, as in 'text', and " + string(first) + " is a curly one", size
	}
	for _, spelling := range signs {
		if strings.HasPrefix(rest, spelling[0]) {
			return sign, spelling[1], len(spelling[0])
		}
	}
	if strings.ContainsRune("()[]{},;:.<>=~+-*/", first) {
		return sign, rest[:1], 1
	}
	return flaw, fmt.Sprintf("the character %q has no meaning here", first), size
}

// unquote reads what quote writes, and a doubled mark as one. Quotes end on their line.
func unquote(rest string) (kind lexemeKind, text string, size int) {
	var b strings.Builder
	mark, i := rest[0], 1
	if kind = quotedText; mark == '`' {
		kind = quotedName
	}
	for ; i < len(rest) && rest[i] != '\n'; i++ {
		c, next := rest[i], byte('\n')
		if i+1 < len(rest) {
			next = rest[i+1]
		}
		switch {
		case c == mark && next != mark:
			return kind, b.String(), i + 1
		case c == mark, c == '\\' && strings.IndexByte("\\'\"`", next) >= 0:
			b.WriteByte(next)
			i++
		case c == '\\' && (next == 'n' || next == 't'):
			b.WriteByte("\n\t"[strings.IndexByte("nt", next)])
			i++
		default:
			if r, size := codePoint(rest[i:]); size > 0 {
				b.WriteRune(r)
				i += size - 1
			} else {
				b.WriteByte(c)
			}
		}
	}
	return flaw, "the " + string(mark) + " that opens here is not closed on its line", i
}

// codePoint reads \u{hex}. Its size is 0 if the text starts otherwise.
func codePoint(text string) (r rune, size int) {
	rest, opens := strings.CutPrefix(text, `\u{`)
	digits, _, closes := strings.Cut(rest[:min(len(rest), 7)], "}")
	if !opens || !closes {
		return 0, 0
	}
	code, err := strconv.ParseUint(digits, 16, 31)
	if err != nil {
		return 0, 0
	}
	return rune(code), len(digits) + 4
}

func (l lexeme) is(text string) bool { return (l.kind == sign || l.kind == word) && l.text == text }
func (l lexeme) isName() bool        { return l.kind == word || l.kind == quotedName }

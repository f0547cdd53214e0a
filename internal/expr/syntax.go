package expr

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	pg "github.com/pganalyze/pg_query_go/v6"
	"github.com/pganalyze/pg_query_go/v6/parser"
	"google.golang.org/protobuf/proto"
)

// Limits on SQL text. PostgreSQL's parser crashes the process on far longer chains, and DuckDB refuses deeper nesting.
const (
	MaxLength    = 200_000
	maxOperators = 4000
	maxDepth     = 200
	maxSize      = 100_000
)

// Syntax is a parsed SELECT or expression, with the text that its positions point into.
type Syntax struct {
	Select *pg.SelectStmt
	// Saw, if set, is told what each name of a column turns out to mean.
	Saw func(*pg.ColumnRef, Expr)

	source string
	tokens []*pg.ScanToken // scanned when first needed
}

// ErrNotOneSelect is the fault of SQL that parses, but as something else.
var ErrNotOneSelect error = faultf("this must be exactly one SELECT").coded(CodeSyntax)

// ParseSelect parses exactly one SELECT. A fault is an *Error.
func ParseSelect(text string) (*Syntax, error) {
	if err := checkSize(text); err != nil {
		return nil, err
	}
	tree, err := pg.Parse(text)
	if err != nil {
		return nil, syntaxFault(text, err)
	}
	if len(tree.Stmts) != 1 || tree.Stmts[0].Stmt.GetSelectStmt() == nil {
		return nil, ErrNotOneSelect
	}
	return &Syntax{Select: tree.Stmts[0].Stmt.GetSelectStmt(), source: text}, nil
}

func parseExpression(text string) (*Syntax, *pg.Node, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil, faultf("the expression is empty").coded(CodeSyntax)
	}
	source := "SELECT " + text
	if tree := parsed.get(source); tree != nil {
		return &Syntax{Select: tree, source: source}, tree.TargetList[0].GetResTarget().Val, nil
	}
	syntax, err := ParseSelect(source)
	if err != nil {
		return nil, nil, err
	}
	targets := syntax.Select.TargetList
	if len(targets) != 1 || targets[0].GetResTarget().Name != "" || !proto.Equal(syntax.Select, &pg.SelectStmt{
		TargetList: targets, LimitOption: pg.LimitOption_LIMIT_OPTION_DEFAULT, Op: pg.SetOperation_SETOP_NONE,
	}) {
		return nil, nil, faultf("this is not one expression").coded(CodeSyntax).
			suggest(`Put text in 'single quotes', and a column name with spaces in "double quotes".`)
	}
	parsed.put(source, syntax.Select)
	return syntax, targets[0].GetResTarget().Val, nil
}

var chainLink = regexp.MustCompile(`(?i)[-+*/%|^(]|::|\b(union|not|join|is)\b`)

func checkSize(text string) error {
	switch {
	case len(text) > MaxLength || len(text) > maxOperators && len(chainLink.FindAllStringIndex(text, maxOperators+1)) > maxOperators:
		return faultf("this SQL is too long: the limit is 200,000 bytes and 4,000 operators").coded(CodeSyntax).suggest("Split it over several tasks.")
	case strings.ContainsRune(text, 0) || !utf8.ValidString(text):
		return faultf("this SQL holds bytes that are not text").coded(CodeSyntax)
	}
	return nil
}

var nearToken = regexp.MustCompile(`(?s)at or near "(.*)"$`)

func syntaxFault(text string, err error) error {
	fault := faultf("%s", err).coded(CodeSyntax)
	if parsing := new(parser.Error); !errors.As(err, &parsing) {
		return fault
	}
	switch near := nearToken.FindStringSubmatch(fault.Message); {
	case strings.HasPrefix(fault.Message, "unterminated"):
		fault.Message, fault.Suggestion = "a quote or a comment is not closed", "Inside 'text', write a quote twice."
	case strings.Count(text, "(") != strings.Count(text, ")"):
		fault.Message, fault.Suggestion = "the brackets do not pair up", "Add or remove a bracket."
	case near == nil:
		fault.Message, fault.Suggestion = "it ends too early", "Complete it, or remove the last word or operator."
	case plainName.MatchString(near[1]) && isKeyword(near[1]):
		fault.Message, fault.Suggestion = near[1]+" is not expected here", `If it is a column, write "`+near[1]+`" in double quotes.`
	default:
		fault.Message, fault.Suggestion = near[1]+" is not expected here", `Look for a missing operator before it. A column name with spaces needs "double quotes".`
	}
	return fault
}

// Spelling restores a name that the parser put in lower case and cut at 63 bytes, from the text at or after a position.
func (s *Syntax) Spelling(name string, from int32) string {
	const cutAt = 60 // a cut keeps whole characters
	if from < 0 || int(from) > len(s.source) {
		return name
	}
	for rest := s.source[from:]; ; {
		at := nameToken.FindStringIndex(rest)
		if at == nil {
			return name
		}
		word := rest[at[0]:at[1]]
		if word[0] == '"' {
			word = strings.ReplaceAll(word[1:len(word)-1], `""`, `"`)
		}
		if strings.EqualFold(word, name) || len(name) >= cutAt && len(word) > len(name) && strings.EqualFold(word[:len(name)], name) {
			return word
		}
		rest = rest[at[1]:]
	}
}

var nameToken = regexp.MustCompile(`'(?:[^']|'')*'|"(?:[^"]|"")+"|[A-Za-z_\x{80}-\x{10FFFF}][\w$\x{80}-\x{10FFFF}]*`)

// Alias restores the spelling of the name that a select list gives to the target at a position.
// It is the target's last word, and the same word may come before it, as in CAST(x AS date) AS Date.
func (s *Syntax) Alias(name string, target int32) string {
	if s.tokens == nil {
		scanned, _ := pg.Scan(s.source) // it has been parsed, so it scans
		s.tokens = scanned.GetTokens()
	}
	first, _ := slices.BinarySearchFunc(s.tokens, target, func(token *pg.ScanToken, at int32) int { return cmp.Compare(token.Start, at) })
	last, depth := target, 0
	for _, token := range s.tokens[first:] {
		word := strings.ToLower(s.source[token.Start:token.End])
		switch {
		case word == "(" || word == "[":
			depth++
		case depth > 0 && (word == ")" || word == "]"):
			depth--
		case depth > 0 || token.Token == pg.Token_SQL_COMMENT || token.Token == pg.Token_C_COMMENT:
		case slices.Contains(afterTarget, word):
			return s.Spelling(name, last)
		default:
			last = token.Start
		}
	}
	return s.Spelling(name, last)
}

var afterTarget = strings.Fields(", ) ; from where union except intersect order limit")

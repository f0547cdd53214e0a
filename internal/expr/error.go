package expr

import "fmt"

// Error is a fault in the text of an expression or a type, in words for its author.
type Error struct {
	Code       string
	Message    string
	Suggestion string
}

func (e *Error) Error() string { return e.Message }

// The codes of an Error.
const (
	CodeSyntax        = "syntax"
	CodeType          = "type"
	CodeUnknownColumn = "unknown-column"
	CodeUnknownName   = "unknown-name"
	CodeUnsupported   = "unsupported" // valid SQL outside the table of functions
)

func faultf(format string, args ...any) *Error {
	return &Error{Code: CodeType, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) suggest(suggestion string) *Error {
	e.Suggestion = suggestion
	return e
}

func (e *Error) coded(code string) *Error {
	e.Code = code
	return e
}

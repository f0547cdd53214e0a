package expr

import (
	"fmt"

	"millrace/internal/words"
)

// Error is a fault in the text of an expression or a type, in words for its author.
type Error struct {
	Code       string
	Message    string
	Suggestion string
	// Wrong is a name that is not known, and Meant the one that it is most likely a slip for, if any.
	Wrong, Meant string
}

// Misnamed is the fault of a name that is not among the known ones.
func Misnamed(code, message, name string, known []string) *Error {
	return &Error{Code: code, Message: message, Suggestion: words.Suggest(name, known), Wrong: name, Meant: words.Nearest(name, known)}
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

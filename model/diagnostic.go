package model

// Severity says whether a diagnostic stops a scenario from running.
type Severity string

// The severities of a Diagnostic.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Diagnostic is one fault or doubt in a scenario, in words for its author.
type Diagnostic struct {
	Severity   Severity `json:"severity"`
	Code       string   `json:"code"` // a stable name for the kind of fault
	Message    string   `json:"message"`
	Task       string   `json:"task"`                 // the id of the task or store concerned, if any
	Field      string   `json:"field,omitempty"`      // the key of the setting concerned, if any
	Suggestion string   `json:"suggestion,omitempty"` // what to do about it
	Line       int      `json:"line"`                 // from 1; 0 when the place has not been saved yet

	Connection string `json:"connection,omitempty"` // the id of the connection concerned, if any
	Entry      string `json:"entry,omitempty"`      // the key of the pair concerned, in a setting that holds pairs
	// Wrong is a name that is not known, and Meant the one that it is most likely a slip for, if any.
	Wrong string `json:"wrong,omitempty"`
	Meant string `json:"meant,omitempty"`
}

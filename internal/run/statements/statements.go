// Package statements splits the text of a SQL step, and turns each param('NAME') into a placeholder.
package statements

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"millrace/internal/plan"
)

// Statement is SQL in a driver's own dialect, and the values of its placeholders.
type Statement struct {
	SQL    string
	Values []string
}

const (
	comments   = `--[^\n]*|/\*.*?\*/`
	plainText  = `'[^']*'|"[^"]*"`
	escapeText = `'(?:\\.|[^'\\])*'`
	rest       = `|(?i:param)\s*\(\s*'[^']*'\s*\)|[\pL_][\pL\pN_$]*|.)`
)

var (
	standardPiece = regexp.MustCompile(`(?s)^(?:` + comments + `|[eE]` + escapeText + `|` + plainText + `|\$(?:[\pL_]\w*)?\$` + rest)
	// pieces match the next comment, text, quoted name, parameter, word or character.
	pieces = map[plan.Driver]*regexp.Regexp{
		plan.DuckDB: standardPiece, plan.Postgres: standardPiece,
		plan.SQLite: regexp.MustCompile(`(?s)^(?:` + comments + `|` + plainText + "|`[^`]*`" + `|\[[^\]]*\]` + rest),
		plan.MySQL:  regexp.MustCompile(`(?s)^(?:(?:--\s|#)[^\n]*|/\*.*?\*/|` + escapeText + `|"(?:\\.|[^"\\])*"` + "|`[^`]*`" + rest),
	}
	parameter = regexp.MustCompile(`(?is)^param\s*\(\s*'(.*)'\s*\)$`)
	blank     = regexp.MustCompile(`^(\s|--|#.|/\*[^!])`)
)

// Split returns the statements of a text. It refuses those that would end the step's transaction.
func Split(text string, driver plan.Driver, params map[string]string) ([]Statement, error) {
	if strings.ContainsRune(text, 0) {
		return nil, errors.New("the SQL holds a NUL character")
	}
	var all []Statement
	var current draft
	for text += "\n"; ; {
		piece := next(text, driver)
		text = text[len(piece):]
		if piece != "" && (piece != ";" || current.depth > 0) {
			if err := current.add(piece, driver, params); err != nil {
				return nil, err
			}
			continue
		}
		if current.endsTransaction() {
			return nil, fmt.Errorf("the step is one transaction already; leave out the %s", current.words[0])
		}
		if len(current.words) > 0 {
			all = append(all, Statement{strings.TrimSpace(string(current.sql)), current.values})
		}
		if current = (draft{}); piece == "" {
			return all, nil
		}
	}
}

// next returns the piece that a text starts with. One in dollar quotes runs to its closing tag.
func next(text string, driver plan.Driver) string {
	piece := pieces[driver].FindString(text)
	if len(piece) > 1 && piece[0] == '$' {
		if body, _, closed := strings.Cut(text[len(piece):], piece); closed {
			return piece + body + piece
		}
	}
	return piece
}

// draft is a statement as far as it has been read.
type draft struct {
	sql     []byte
	values  []string
	words   []string // its pieces in capitals, without spaces and comments
	routine bool     // it creates something whose body may hold semicolons
	depth   int
}

func (d *draft) add(piece string, driver plan.Driver, params map[string]string) error {
	if match := parameter.FindStringSubmatch(piece); match != nil {
		value, known := params[match[1]]
		if !known {
			return fmt.Errorf("there is no parameter %s", match[1])
		}
		d.values, piece = append(d.values, value), "?"
		if driver == plan.Postgres || driver == plan.DuckDB {
			piece = "$" + strconv.Itoa(len(d.values))
		}
	}
	if d.sql = append(d.sql, piece...); !blank.MatchString(piece) {
		d.note(strings.ToUpper(piece))
	}
	return nil
}

// note follows the blocks of a trigger or a procedure.
func (d *draft) note(word string) {
	afterEnd := len(d.words) > 0 && d.words[len(d.words)-1] == "END"
	d.words = append(d.words, word)
	switch {
	case !d.routine:
		d.routine = d.words[0] == "CREATE" && !slices.Contains(d.words, "(") && slices.Contains([]string{"TRIGGER", "PROCEDURE", "FUNCTION", "EVENT"}, word)
	case afterEnd && slices.Contains([]string{"IF", "LOOP", "WHILE", "REPEAT"}, word):
		d.depth++ // that END closed nothing that was counted
	case word == "BEGIN", word == "CASE" && !afterEnd:
		d.depth++
	case word == "END":
		d.depth--
	}
}

func (d *draft) endsTransaction() bool {
	return len(d.words) > 0 && slices.Contains([]string{"BEGIN", "START", "COMMIT", "END", "ROLLBACK", "ABORT"}, d.words[0]) && !slices.Contains(d.words, "TO")
}

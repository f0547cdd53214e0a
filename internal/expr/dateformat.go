package expr

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// DateFormat is a checked strftime format.
type DateFormat struct {
	pieces  []formatPiece
	pattern string // what Parse accepts
	matcher *regexp.Regexp
}

type formatPiece struct {
	directive byte // 0 for literal text
	unpadded  bool
	text      string
}

const (
	readDirectives     = "YymdHIMSfpbB"
	writtenDirectives  = readDirectives + "aAj"
	unpaddedDirectives = "mdHIMSj"
	numberDirectives   = "YymdHIMSf"
)

var shorthands = strings.NewReplacer("%%", "%%", "%F", "%Y-%m-%d", "%T", "%H:%M:%S")

// ParseDateFormat checks a strftime format. One without any % is read as PostgreSQL's YYYY-MM-DD HH24:MI:SS.
func ParseDateFormat(format string) (*DateFormat, error) {
	rest := shorthands.Replace(format)
	if !strings.Contains(format, "%") {
		var err error
		if rest, err = fromPostgres(format); err != nil {
			return nil, err
		}
	}
	if !strings.Contains(rest, "%") {
		return nil, faultf("the format %q names no part of a date", format).suggest("Write it as %d/%m/%Y, for example.")
	}
	f := &DateFormat{}
	for rest != "" {
		literal, after, found := strings.Cut(rest, "%")
		if literal != "" {
			f.pieces = append(f.pieces, formatPiece{text: literal})
		}
		if !found {
			break
		}
		after, unpadded := strings.CutPrefix(after, "-")
		switch letter, _ := utf8.DecodeRuneInString(after); {
		case letter == '%':
			f.pieces = append(f.pieces, formatPiece{text: "%"})
		case strings.ContainsRune(writtenDirectives, letter) && (!unpadded || strings.ContainsRune(unpaddedDirectives, letter)):
			f.pieces = append(f.pieces, formatPiece{directive: after[0], unpadded: unpadded})
		default:
			return nil, faultf("the format %q has a %% that is not understood", format).
				suggest("Use %Y %y %m %b %B %d %H %I %p %M %S %f, or %% for a percent sign.")
		}
		rest = after[1:]
	}
	f.pattern = f.spelling()
	f.matcher = whole(f.pattern)
	return f, nil
}

// Readable returns an error when the format can write dates but not read them.
func (f *DateFormat) Readable() error {
	for _, piece := range f.pieces {
		if piece.directive != 0 && !strings.Contains(readDirectives, string(piece.directive)) {
			return faultf("%%%c can write a date but not read one", piece.directive)
		}
	}
	switch {
	case !f.has("Yy"):
		return faultf("the format %s has no year", f).suggest("Add %Y.")
	case f.has("I") != f.has("p"):
		return faultf("the format %s needs both %%I and %%p", f).suggest("Use %H for a 24-hour clock.")
	}
	return nil
}

func (f *DateFormat) has(directives string) bool {
	return slices.ContainsFunc(f.pieces, func(p formatPiece) bool { return p.directive != 0 && strings.IndexByte(directives, p.directive) >= 0 })
}

// String returns the format in strftime's spelling.
func (f *DateFormat) String() string {
	var out strings.Builder
	for _, piece := range f.pieces {
		switch {
		case piece.directive == 0:
			out.WriteString(strings.ReplaceAll(piece.text, "%", "%%"))
		case piece.unpadded:
			out.WriteString("%-" + string(piece.directive))
		default:
			out.WriteString("%" + string(piece.directive))
		}
	}
	return out.String()
}

var monthNames = strings.Fields("january february march april may june july august september october november december")

func (f *DateFormat) spelling() string {
	isNumber := func(i int) bool {
		return i >= 0 && i < len(f.pieces) && f.pieces[i].directive != 0 && strings.IndexByte(numberDirectives, f.pieces[i].directive) >= 0
	}
	var out strings.Builder
	for i, piece := range f.pieces {
		switch piece.directive {
		case 0:
			out.WriteString(regexp.QuoteMeta(piece.text))
		case 'Y':
			out.WriteString(`([0-9]{4})`)
		case 'f':
			out.WriteString(`([0-9]{1,6})`)
		case 'p':
			out.WriteString(`([AaPp][Mm])`)
		case 'b':
			out.WriteString(`([A-Za-z]{3})`)
		case 'B':
			out.WriteString(`([A-Za-z]{3,9})`)
		default:
			if piece.directive == 'y' || isNumber(i-1) || isNumber(i+1) { // nothing else shows where it ends
				out.WriteString(`([0-9]{2})`)
			} else {
				out.WriteString(`([0-9]{1,2})`)
			}
		}
	}
	return out.String()
}

// Parse reads a date or a timestamp, and gives NULL for text that does not fit the format or the calendar.
func (f *DateFormat) Parse(text string, kind Kind) Value {
	match := f.matcher.FindStringSubmatch(strings.Trim(text, " "))
	if match == nil {
		return Null
	}
	parts, afternoon := civil{1900, 1, 1}, false
	for _, piece := range f.pieces {
		if piece.directive == 0 {
			continue
		}
		match = match[1:]
		switch word := strings.ToLower(match[0]); piece.directive {
		case 'p':
			afternoon = word == "pm"
		case 'b', 'B':
			parts[partMonth] = 1 + slices.IndexFunc(monthNames, func(name string) bool {
				return piece.directive == 'B' && name == word || piece.directive == 'b' && name[:3] == word
			})
		case 'y':
			parts.set(partYear, word)
			parts[partYear] = 1969 + (parts[partYear]+31)%100
		case 'I':
			parts.set(partHour, word)
			if parts[partHour] < 1 || parts[partHour] > 12 {
				return Null
			}
			parts[partHour] %= 12
		default:
			parts.set(strings.IndexByte("YmdHMSf", piece.directive), word)
		}
	}
	if afternoon {
		parts[partHour] += 12
	}
	return parts.value(kind)
}

// Format writes a date or a timestamp.
func (f *DateFormat) Format(v Value) string {
	t := v.Time()
	var out strings.Builder
	for _, piece := range f.pieces {
		out.WriteString(piece.format(t))
	}
	return out.String()
}

var goLayouts = map[byte]string{
	'Y': "2006", 'y': "06", 'm': "01", 'd': "02", 'H': "15", 'I': "03", 'M': "04", 'S': "05",
	'p': "PM", 'b': "Jan", 'B': "January", 'a': "Mon", 'A': "Monday", 'j': "002",
}

func (p formatPiece) format(t time.Time) string {
	switch p.directive {
	case 0:
		return p.text
	case 'f':
		return fmt.Sprintf("%06d", t.Nanosecond()/1000)
	}
	text := t.Format(goLayouts[p.directive])
	for p.unpadded && len(text) > 1 && text[0] == '0' {
		text = text[1:]
	}
	return text
}

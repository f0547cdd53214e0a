package jsonfile

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"
	"strconv"
	"strings"

	"millrace/internal/run/files/cell"
)

// These functions walk JSON as text, so that numbers keep their digits and an edit leaves the rest alone.
// They expect valid JSON, or the start of it, and never fail.

const space = " \t\r\n"

func skipAny(text string, at int, set string) int {
	for at < len(text) && strings.IndexByte(set, text[at]) >= 0 {
		at++
	}
	return at
}

// valueEnd returns where the value that starts at text[at] ends, or the length of text when it is cut short.
func valueEnd(text string, at int) int {
	for depth := 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			for at++; at < len(text) && text[at] != '"'; at++ {
				if text[at] == '\\' {
					at++
				}
			}
			if depth == 0 {
				return min(at+1, len(text))
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth <= 0 {
				return at + 1 + depth
			}
		case ',', ':', ' ', '\t', '\r', '\n':
			if depth == 0 {
				return at
			}
		}
	}
	return len(text)
}

// member is a key and its value; in a list the key is the position.
type member struct {
	key, value string
	at         int // where the value starts
}

func members(text string) iter.Seq[member] {
	return func(yield func(member) bool) {
		if !isObject(text) && !isList(text) {
			return
		}
		for i, at := 0, 1; ; i++ {
			var m member
			if at = skipAny(text, at, ","+space); isList(text) {
				m.key = strconv.Itoa(i)
			} else {
				end := valueEnd(text, at)
				m.key, at = unquote(text[at:end]), skipAny(text, end, ":"+space)
			}
			end := valueEnd(text, at)
			if m.value, m.at = text[at:end], at; end == at || !yield(m) {
				return
			}
			at = end
		}
	}
}

func isObject(text string) bool { return text != "" && text[0] == '{' }
func isList(text string) bool   { return text != "" && text[0] == '[' }

func unquote(text string) string {
	if len(text) >= 2 && strings.IndexByte(text, '\\') < 0 {
		return text[1 : len(text)-1]
	}
	var plain string
	_ = json.Unmarshal([]byte(text), &plain) // only a text that is cut short fails
	return plain
}

func appendQuoted(out []byte, text string) []byte {
	out = append(out, '"')
	for i := range len(text) {
		switch b := text[i]; {
		case b == '"' || b == '\\':
			out = append(out, '\\', b)
		case b < ' ':
			escaped, _ := json.Marshal(text[i : i+1])
			out = append(out, escaped[1:len(escaped)-1]...)
		default:
			out = append(out, b)
		}
	}
	return append(out, '"')
}

var brackets = strings.NewReplacer("[*]", "", "[]", "", "[", ".", "]", "")

// dotted turns $.a[0].b into a.0.b.
func dotted(path string) string {
	if path == "$" || strings.HasPrefix(path, "$.") || strings.HasPrefix(path, "$[") {
		path = path[1:]
	}
	return strings.Trim(brackets.Replace(path), ".")
}

func pathOf(column *cell.Column) string {
	if column.Path != "" {
		return dotted(column.Path)
	}
	return column.Name
}

// find follows a dotted path, whose keys may hold dots themselves. It appends the keys that it takes to trail, unless that is nil.
func find(within []member, path string, trail *[]string) cell.Cell {
	best, count := -1, 0
	for i := range within {
		switch key := within[i].key; {
		case len(key) != len(path) || !strings.EqualFold(key, path):
		case best < 0 || key == path && within[best].key != path:
			best, count = i, 1
		case key == path || within[best].key != path:
			count++
		}
	}
	if count > 1 {
		return cell.Cell{Text: "the record has this key more than once", Form: cell.Fault}
	}
	if best >= 0 {
		if trail != nil {
			*trail = append(*trail, within[best].key)
		}
		return cellOf(within[best].value)
	}
	for _, m := range within {
		if len(path) <= len(m.key) || path[len(m.key)] != '.' || !strings.EqualFold(path[:len(m.key)], m.key) {
			continue
		}
		if m.value == "null" && trail == nil {
			return cell.Cell{Form: cell.Null}
		}
		var room [8]member
		if found := find(slices.AppendSeq(room[:0], members(m.value)), path[len(m.key)+1:], trail); found.Form != cell.Absent {
			if trail != nil {
				*trail = slices.Insert(*trail, 0, m.key)
			}
			return found
		}
	}
	return cell.Cell{}
}

func cellOf(value string) cell.Cell {
	switch value[0] {
	case 'n':
		return cell.Cell{Form: cell.Null}
	case 't', 'f':
		return cell.Cell{Text: value, Form: cell.Bare}
	case '"':
		return cell.Cell{Text: unquote(value), Form: cell.String}
	case '{', '[':
		var compact bytes.Buffer
		_ = json.Compact(&compact, []byte(value)) // it is valid
		return cell.Cell{Text: compact.String(), Form: cell.String}
	}
	return cell.Cell{Text: value, Form: cell.Number}
}

// set returns an object with a value put at the end of these keys. What is missing on the way is added.
func set(text string, keys []string, value string) string {
	if len(keys) == 0 {
		return value
	}
	end, comma := 1, ""
	for m := range members(text) {
		if strings.EqualFold(m.key, keys[0]) {
			return text[:m.at] + set(m.value, keys[1:], value) + text[m.at+len(m.value):]
		}
		end, comma = m.at+len(m.value), ", "
	}
	added := set("", keys[1:], value)
	if isList(text) {
		return text[:end] + comma + added + text[end:]
	}
	if !isObject(text) {
		text = "{}"
	}
	return text[:end] + comma + string(appendQuoted(nil, keys[0])) + ": " + added + text[end:]
}

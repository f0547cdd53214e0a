package kettle

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"millrace/internal/expr"
)

// fileField is a field of a file, with what is done to its text.
type fileField struct {
	column
	path           string
	width          int
	nullIf, ifNull string
	repeat         bool // an empty cell takes the value above it
	unwanted       bool
}

// fileSource is what the steps that read files have in common.
type fileSource struct {
	paths    []string
	settings []setting
	fields   []fileField
	// native is set when the format has numbers and dates of its own, and keepsEmpty when it can give empty text.
	native, keepsEmpty bool

	nameColumn, numberColumn string
	numberByFile             bool
	limit                    int
}

func (s *step) fileFields() []fileField {
	var fields []fileField
	columns := distinctNames(declaredFields(s))
	for i, o := range s.each("fields/field") {
		columns[i].trim = o.text("trim_type|trimtype")
		fields = append(fields, fileField{
			column: columns[i], nullIf: o.raw("nullif|null_string"), ifNull: o.raw("ifnull|if_null_value"),
			repeat: o.flag("repeat"), unwanted: o.flag("ignore"),
		})
	}
	if len(fields) == 0 {
		s.refuse("it lists no fields")
	}
	return fields
}

// listedFiles reads the names, and the folders with a pattern, of the steps that read several files.
func (s *step) listedFiles() []string {
	var paths []string
	for _, group := range slices.Concat(s.each("file"), s.each("files/file")) {
		masks := group.each("filemask")
		group.ignore("file_required")
		for i, name := range group.each("name") {
			path := s.path(strings.TrimSpace(name.own()))
			if i < len(masks) && masks[i].own() != "" {
				path = strings.TrimSuffix(path, "/") + "/" + s.wildcard(s.fixed(masks[i].own()))
				if folders := group.each("include_subfolders"); i < len(folders) && folders[i].own() == "Y" {
					s.refuse("it reads the files of all subfolders, and a pattern reaches a fixed depth")
				}
			}
			if path != "" {
				paths = append(paths, path)
			}
		}
		group.ignore("include_subfolders")
	}
	if len(paths) == 0 {
		s.refuse("it names no file of its own")
	}
	return paths
}

var wildcardPart = regexp.MustCompile(`^(?:\.[*+]|\\[^A-Za-z0-9*]|[^\\^$*+?()\[\]{}|])`)

// wildcard turns a regular expression over file names into a pattern with stars.
func (s *step) wildcard(mask string) string {
	var pattern strings.Builder
	for rest := strings.TrimSuffix(strings.TrimPrefix(mask, "^"), "$"); rest != ""; {
		part := wildcardPart.FindString(rest)
		switch part {
		case "":
			s.refuse("the file mask %s cannot be written with * alone", mask)
			return "*"
		case ".*", ".+":
			pattern.WriteString("*")
		case ".":
			s.differs("a dot in the file mask %s matches only a dot", mask)
			pattern.WriteString(".")
		default:
			pattern.WriteString(strings.TrimPrefix(part, `\`))
		}
		rest = rest[len(part):]
	}
	return pattern.String()
}

// switched returns the name of an extra field if its switch is on.
func (s *step) switched(flag, field string) string {
	if name := s.text(field); s.flag(flag) {
		return name
	}
	return ""
}

func (s *step) encoding(path string) []setting {
	if name := s.fixed(s.text(path)); name != "" {
		name = strings.ToLower(name)
		if page, ok := strings.CutPrefix(name, "cp125"); ok {
			name = "windows-125" + page
		}
		return []setting{set("encoding", strings.Replace(name, "utf8", "utf-8", 1))}
	}
	return nil
}

// sharedNull moves a mark for NULL that all fields share into the store.
func (source *fileSource) sharedNull() {
	word := source.fields[0].nullIf
	differs := func(f fileField) bool { return f.nullIf != word || f.ifNull != "" }
	if word == "" || strings.ContainsFunc(word, unicode.IsLetter) || slices.ContainsFunc(source.fields, differs) {
		return
	}
	source.settings = append(source.settings, set("nulls", []string{word}))
	for i := range source.fields {
		source.fields[i].nullIf = ""
	}
}

// declare returns a field's entry in the store, and the expression that finishes it if the store cannot.
func (s *step) declare(f fileField, source *fileSource) (entry []setting, finish string) {
	typ, value := f.typ, quote(f.name)
	decimal, group := f.marks()
	switch plain := f.nullIf == "" && f.ifNull == ""; {
	case source.native && typ.Kind == expr.Int:
		typ, finish = expr.FloatType, s.cast(value, column{typ: expr.FloatType}, f.column)
	case source.native && typ.Kind != expr.Text:
	case plain && typ.IsNumber() && decimal == "." && group == "," && s.numberMask(f.column).isBare():
	case plain && typ.IsTime() && f.kind != "Timestamp":
		entry = append(entry, set("format", s.readingFormat(f.column)))
	default:
		typ, finish = expr.TextType, value
		if f.nullIf != "" {
			finish = fmt.Sprintf("CASE WHEN lower(rtrim(%s)) <> %s THEN %[1]s END", value, literal(strings.ToLower(f.nullIf)))
		}
		if finish = trimmed(finish, f.trim); source.keepsEmpty || finish != value {
			finish = emptyAsNull(finish)
		}
		if f.ifNull != "" {
			finish = fmt.Sprintf("coalesce(%s, %s)", finish, literal(f.ifNull))
		}
		if finish = s.parse(finish, f.column); finish == value {
			finish = ""
		}
	}
	if f.path != "" {
		entry = append(entry, set("path", f.path))
	}
	if f.width > 0 {
		entry = append(entry, set("width", f.width))
	}
	return append([]setting{set("type", typ.String())}, entry...), finish
}

// readFiles makes a store and an input for each path, and gives their rows in turn.
func (s *step) readFiles(source fileSource) {
	if s.refused() {
		return
	}
	if s.copies > 1 {
		s.refuse("each of its %d copies reads the files", s.copies)
	}
	source.sharedNull()
	var declared []setting
	var finishing pairs
	var styles []column
	var unwanted []string
	for _, f := range source.fields {
		entry, finish := s.declare(f, &source)
		if len(entry) == 1 {
			declared = append(declared, set(f.name, entry[0].value))
		} else {
			declared = append(declared, set(f.name, entry))
		}
		if finish != "" {
			finishing = append(finishing, pairs{{f.name, finish}}...)
		}
		if styles = append(styles, f.column); f.unwanted {
			unwanted = append(unwanted, f.name)
		}
		s.wantsOrder = s.wantsOrder || f.repeat
	}
	s.wantsOrder = s.wantsOrder || source.numberColumn != "" || source.limit > 0
	var parts []stream
	for _, path := range source.paths {
		if strings.Contains(path, "://") {
			s.refuse("it reads from a server")
		}
		if strings.Contains(path, "*") && (source.nameColumn != "" || source.numberColumn != "" && source.numberByFile) {
			s.refuse("it tells apart the files of a pattern")
		}
		store := s.store(s.name+" file", slices.Concat([]setting{set("file", path)}, source.settings, []setting{set("columns", declared)})...)
		part := s.read(store)
		if source.nameColumn != "" {
			s.differs("%s holds the file's name as it is written in the design", source.nameColumn)
			part = s.derive(part, pairs{{source.nameColumn, s.textExpr(path)}})
		}
		if source.numberColumn != "" && source.numberByFile {
			part = s.task("sequence", part, set("column", source.numberColumn))
		}
		parts = append(parts, part)
	}
	rows := s.concat(parts...)
	if source.limit > 0 {
		numbered, position := s.numbered(rows)
		rows = s.drop(s.filter(numbered, fmt.Sprintf("%s <= %d", quote(position), source.limit)), position)
	}
	rows = s.fillDown(s.derive(rows, finishing), source.fields)
	if source.numberColumn != "" && !source.numberByFile {
		rows = s.task("sequence", rows, set("column", source.numberColumn))
	}
	s.give(s.drop(rows, unwanted...).styled(styles...))
}

// fillDown gives an empty cell the last value above it.
func (s *step) fillDown(rows stream, fields []fileField) stream {
	for _, f := range fields {
		if f.repeat {
			run := s.spare(rows, cmp.Or(f.name, "field")+"_run")
			rows = s.task("window", rows, set("set", pairs{{run, "running_count(" + quote(f.name) + ")"}}))
			rows = s.task("window", rows, set("by", []string{run}), set("set", pairs{{f.name, "first_value(" + quote(f.name) + ")"}}))
			rows = s.drop(rows, run)
		}
	}
	return rows
}

package xlsxfile

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"

	"millrace/internal/run/files/table"
)

var errNoWorkbook = errors.New("it is not an xlsx workbook, or it is damaged or has a password; save it again as xlsx")

// workbook is the parts of a file that its sheets refer to. The sheets are read from the archive directly, because
// excelize's row iterator gives neither the type nor the style of a cell and takes damaged XML for the end of the sheet.
type workbook struct {
	archive *zip.Reader
	file    io.Closer
	sheets  []sheetPart
	texts   []string
	styles  []style
	is1904  bool
}

type sheetPart struct {
	name, part string
	hidden     bool
}

func openWorkbook(file string) (*workbook, error) {
	if info, err := os.Stat(file); err == nil && info.Size() == 0 {
		return nil, table.ErrEmpty
	}
	archive, err := zip.OpenReader(file)
	if system := (*fs.PathError)(nil); errors.As(err, &system) {
		return nil, err
	}
	if err != nil {
		return nil, errNoWorkbook
	}
	w := &workbook{archive: &archive.Reader, file: archive}
	if err := w.load(); err != nil || len(w.sheets) == 0 {
		w.close()
		return nil, errNoWorkbook
	}
	return w, nil
}

func (w *workbook) close() { _ = w.file.Close() } // it was only read

func (w *workbook) open(part string) (io.ReadCloser, error) {
	for _, file := range w.archive.File {
		if strings.EqualFold(strings.ReplaceAll(file.Name, `\`, "/"), part) {
			return file.Open()
		}
	}
	return nil, fmt.Errorf("it has no part %s", part)
}

func decodePart[T any](w *workbook, part string) (content T, err error) {
	in, err := w.open(part)
	if err != nil {
		return content, err
	}
	defer func() { _ = in.Close() }()
	err = xml.NewDecoder(in).Decode(&content)
	return content, err
}

type relation struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// relations lists what a part refers to, by the last word of each type and with full paths.
func (w *workbook) relations(part string) ([]relation, error) {
	folder, name := path.Split(part)
	content, err := decodePart[struct {
		All []relation `xml:"Relationship"`
	}](w, folder+"_rels/"+name+".rels")
	for i, r := range content.All {
		target, absolute := strings.CutPrefix(r.Target, "/")
		if !absolute {
			target = path.Join(folder, target)
		}
		content.All[i] = relation{r.ID, path.Base(r.Type), target}
	}
	return content.All, err
}

type bookPart struct {
	Properties struct {
		Is1904 bool `xml:"date1904,attr"`
	} `xml:"workbookPr"`
	Sheets []struct {
		Name     string `xml:"name,attr"`
		State    string `xml:"state,attr"`
		Relation string `xml:"id,attr"`
	} `xml:"sheets>sheet"`
}

func (w *workbook) load() error {
	main := "xl/workbook.xml"
	top, _ := w.relations("") // without them the usual place is tried
	for _, r := range top {
		if r.Type == "officeDocument" {
			main = r.Target
		}
	}
	book, err := decodePart[bookPart](w, main)
	if err != nil {
		return err
	}
	w.is1904 = book.Properties.Is1904
	relations, err := w.relations(main)
	parts := map[string]string{}
	for i := 0; i < len(relations) && err == nil; i++ {
		switch r := relations[i]; r.Type {
		case "worksheet":
			parts[r.ID] = r.Target
		case "styles":
			err = w.loadStyles(r.Target)
		case "sharedStrings":
			err = w.loadTexts(r.Target)
		}
	}
	for _, sheet := range book.Sheets {
		if part, ok := parts[sheet.Relation]; ok {
			w.sheets = append(w.sheets, sheetPart{sheet.Name, part, sheet.State != "" && sheet.State != "visible"})
		}
	}
	return err
}

func (w *workbook) loadTexts(part string) error {
	in, err := w.open(part)
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }()
	for decoder := xml.NewDecoder(in); ; {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "si" {
			var text string
			text, _, err = readContent(decoder)
			w.texts = append(w.texts, text)
		}
		if err != nil {
			return err
		}
	}
}

// readContent reads to the end of a cell or a shared text, and joins its values and its runs without their phonetic hints.
func readContent(decoder *xml.Decoder) (text string, formula bool, err error) {
	inText, inHint := false, false
	for depth := 1; depth > 0; {
		token, err := decoder.RawToken()
		if err != nil {
			return "", false, errNoWorkbook
		}
		switch token := token.(type) {
		case xml.StartElement:
			name := token.Name.Local
			depth, inText, inHint, formula = depth+1, name == "t" || name == "v", inHint || name == "rPh", formula || name == "f"
		case xml.EndElement:
			depth, inText, inHint = depth-1, false, inHint && token.Name.Local != "rPh"
		case xml.CharData:
			if inText && !inHint {
				text += string(token)
			}
		}
	}
	if strings.Contains(text, "_x") {
		text = escapedCharacter.ReplaceAllStringFunc(text, func(escape string) string {
			code, _ := strconv.ParseUint(escape[2:6], 16, 16)
			return string(rune(code))
		})
	}
	return text, formula, nil
}

var escapedCharacter = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

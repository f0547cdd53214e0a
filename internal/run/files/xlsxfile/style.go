package xlsxfile

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"millrace/internal/run/files/cell"
)

// nullFormat marks the empty cell that keeps a row of NULLs from being taken for a blank row. It looks like General.
const nullFormat = `General;\-General;General;@`

// style is what a number format says about the meaning of a cell.
type style struct {
	date, clock, null bool
	digits            int // as in 00000, which shows leading zeros
}

type stylesPart struct {
	Formats []struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	} `xml:"numFmts>numFmt"`
	Styles []struct {
		Format int `xml:"numFmtId,attr"`
	} `xml:"cellXfs>xf"`
}

func (w *workbook) loadStyles(part string) error {
	content, err := decodePart[stylesPart](w, part)
	codes := map[int]string{}
	for _, format := range content.Formats {
		codes[format.ID] = format.Code
	}
	for _, s := range content.Styles {
		if code, ok := codes[s.Format]; ok {
			w.styles = append(w.styles, styleOf(code))
		} else {
			w.styles = append(w.styles, builtInStyle(s.Format))
		}
	}
	return err
}

func (w *workbook) style(id int) style {
	if id < 0 || id >= len(w.styles) {
		return style{}
	}
	return w.styles[id]
}

func builtInStyle(id int) style {
	between := func(low, high int) bool { return id >= low && id <= high }
	return style{
		date:  between(14, 17) || id == 22 || between(27, 31) || between(34, 36) || between(50, 58),
		clock: between(18, 22) || between(32, 33) || between(45, 47),
	}
}

var decoration = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]hms][^\]]*\]|\[magenta\]|general`)

func styleOf(code string) style {
	if len(code) > 1 && strings.Trim(code, "0") == "" {
		return style{digits: len(code)}
	}
	letters := decoration.ReplaceAllString(strings.ToLower(code), "")
	clock := strings.ContainsAny(letters, "hs")
	return style{date: strings.ContainsAny(letters, "yd") || !clock && strings.Contains(letters, "m"), clock: clock, null: code == nullFormat}
}

// shownDigits is the precision of a spreadsheet. Digits beyond it are the noise of binary fractions.
const shownDigits = 15

func (w *workbook) number(text string, s style) cell.Cell {
	number, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || math.IsInf(number, 0) || math.IsNaN(number):
		return cell.Cell{Text: text, Form: cell.String}
	case s.date && (number >= 1 || w.is1904 || !s.clock):
		return w.moment(number, s)
	case s.clock && number >= 0 && number < 1e6:
		seconds := int64(math.Round(number * 86_400))
		return cell.Cell{Text: fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60), Form: cell.String}
	case strings.ContainsAny(text, ".eE"):
		number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'e', shownDigits-1, 64), 64)
		format := byte('f')
		if size := math.Abs(number); size >= 1e21 || size != 0 && size < 1e-20 {
			format = 'e'
		}
		text = strconv.FormatFloat(number, format, -1, 64)
	}
	if len(text) < s.digits && !strings.ContainsAny(text, "-.") {
		text = strings.Repeat("0", s.digits-len(text)) + text
	}
	return cell.Cell{Text: text, Form: cell.Number}
}

const millisPerDay = 86_400_000

// epoch is day 0 of the workbook's calendar. That of 1900 counts a 29 February that never was, so it holds from March on.
func (w *workbook) epoch() time.Time {
	if w.is1904 {
		return time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	return time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
}

func (w *workbook) moment(serial float64, s style) cell.Cell {
	if serial < 0 || serial > 3e6 || !w.is1904 && (serial < 1 || math.Floor(serial) == 60) {
		return cell.Cell{Text: fmt.Sprintf("the cell is formatted as a date, but day %v is none", serial), Form: cell.Fault}
	}
	if !w.is1904 && serial < 60 {
		serial++
	}
	millis, layout := int64(math.Round(serial*millisPerDay)), time.DateOnly
	if s.clock || millis%millisPerDay != 0 {
		layout = time.DateTime + ".999"
	}
	return cell.Cell{Text: time.UnixMilli(w.epoch().UnixMilli() + millis).UTC().Format(layout), Form: cell.Moment}
}

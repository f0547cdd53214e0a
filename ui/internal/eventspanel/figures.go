package eventspanel

import (
	"math"
	"strconv"
	"strings"
	"time"

	"millrace/internal/words"
)

func roundRate(rate float64) float64 {
	if rate < 10 {
		return math.Round(rate*10) / 10
	}
	return math.Round(rate)
}

// figure writes a number with no more decimals than a glance can use.
func figure(v float64) string {
	switch size := math.Abs(v); {
	case size >= 1e15 || math.IsNaN(v) || size > 0 && size < 0.1:
		return strconv.FormatFloat(v, 'g', 3, 64)
	case size >= 1000:
		return words.Number(int64(math.Round(v)))
	}
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(v, 'f', 2, 64), "0"), ".")
}

// span writes a duration in its one most telling unit.
func span(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return figure(math.Ceil(d.Seconds()*10_000)/10) + " ms"
	case d < time.Second:
		return figure(math.Ceil(d.Seconds()*1000)) + " ms"
	case d < 2*time.Minute:
		return figure(roundRate(d.Seconds())) + " s"
	case d < 2*time.Hour:
		return figure(math.Round(d.Minutes())) + " min"
	}
	return figure(math.Round(d.Hours())) + " h"
}

// moment leaves out today's date.
func moment(t time.Time) string {
	if t = t.Local(); t.Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		return t.Format(time.TimeOnly)
	}
	return t.Format("2 Jan 15:04")
}

func joined(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, " · ")
}

// counted writes "3 failed", or nothing for none.
func counted(n int64, what string) string {
	if n == 0 {
		return ""
	}
	return words.Number(n) + " " + what
}

func oneLine(text string) string { return strings.Join(strings.Fields(words.Clip(text, 400)), " ") }

package ui

import (
	"bytes"
	"io"
)

// quietLog drops Fyne's report that the desktop has no theme service, which is usual and harmless.
// The log writes a line at a time: the report, and then its cause and its place, both indented.
type quietLog struct {
	to       io.Writer
	dropping bool
}

func (q *quietLog) Write(line []byte) (int, error) {
	continues := bytes.Contains(line, []byte("  Cause:")) || bytes.Contains(line, []byte("  At:"))
	if q.dropping = bytes.Contains(line, []byte("failed to watch theme settings")) || q.dropping && continues; q.dropping {
		return len(line), nil
	}
	return q.to.Write(line)
}

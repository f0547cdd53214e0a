package cli

import (
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/words"
)

// progressBar redraws one line of a terminal, and is silent anywhere else.
type progressBar struct {
	terminal *os.File
	width    int // 0 when it is no terminal
	plan     *plan.Plan
	drawn    int // the width of what is on the line
}

func newProgressBar(terminal *os.File, p *plan.Plan) *progressBar {
	width, _, _ := term.GetSize(int(terminal.Fd())) // 0 for a file or a pipe
	return &progressBar{terminal: terminal, width: width, plan: p}
}

func (b *progressBar) show(progress run.Progress) {
	const cells = 24
	if b.width < cells {
		return
	}
	process := b.plan.Processes[slices.IndexFunc(b.plan.Processes, func(p *plan.Process) bool { return p.ID == progress.Process })]
	line := progress.String() + "  " + printable(process.Name())
	if progress.Estimate > 0 {
		done := int(min(progress.Rows*cells/progress.Estimate, cells))
		line = strings.Repeat("█", done) + strings.Repeat("░", cells-done) + "  " + line
	}
	b.draw(words.Clip(line, b.width-1))
}

func (b *progressBar) clear() {
	if b.drawn > 0 {
		b.draw("")
	}
}

func (b *progressBar) draw(line string) {
	width := shownWidth(line)
	say(b.terminal, "\r%s%s\r", line, strings.Repeat(" ", max(b.drawn-width, 0)))
	b.drawn = width
}

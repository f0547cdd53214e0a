package exchange

import (
	"bytes"
	"fmt"
	"html/template"
	"regexp"
	"strings"
	"unicode"

	"millrace/internal/exchange/build"
)

// oneLine also keeps a name from speaking to the terminal.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// Text lists what needs a person's attention, and leaves out the exact steps.
func (m *Migration) Text() []byte {
	var out bytes.Buffer
	line := func(indent, text string) { out.WriteString(indent + oneLine(text) + "\n") }
	for _, file := range m.Files {
		if file.Error != "" {
			line("", file.Source+": refused: "+file.Error)
			continue
		}
		line("", strings.TrimSuffix(file.Source+" → "+file.Output, " → ")+" ("+file.Product+", "+tally(file.Count)+")")
		for _, step := range file.Tasks {
			if step.Status != build.Exact {
				line(fmt.Sprintf("  %-13s", step.Status), step.Label+" ("+step.SourceType+"): "+strings.Join(step.Notes, "; "))
			}
		}
		for _, remark := range file.Remarks {
			line("  ", remark)
		}
	}
	if len(m.Files) > 1 {
		line("\n", m.Summary())
		if types := m.opaqueTypes(); types != "" {
			line("", "Opaque by type: "+types+".")
		}
	}
	return out.Bytes()
}

var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|&#~$]")

func plain(text string) string { return markup.ReplaceAllString(oneLine(text), `\$0`) }

// Markdown lists every step.
func (m *Migration) Markdown() []byte {
	var out bytes.Buffer
	out.WriteString("# Migration report\n\n" + m.Summary() + "\n")
	if types := m.opaqueTypes(); types != "" {
		out.WriteString("\nOpaque by type: " + plain(types) + ".\n")
	}
	for _, file := range m.Files {
		out.WriteString("\n## " + plain(file.Source) + "\n\n" + plain(outcome(file)) + "\n\n")
		for _, remark := range file.Remarks {
			out.WriteString("- " + plain(remark) + "\n")
		}
		if len(file.Tasks) > 0 {
			out.WriteString("\n| Step | Type | Id | Status | Notes |\n|---|---|---|---|---|\n")
		}
		for _, step := range file.Tasks {
			fmt.Fprintf(&out, "| %s | %s | %s | %s | %s |\n", plain(step.Label), plain(step.SourceType), plain(step.ID), step.Status, plain(strings.Join(step.Notes, "; ")))
		}
	}
	return out.Bytes()
}

func outcome(file *Result) string {
	switch {
	case file.Error != "":
		return "Refused: " + file.Error + "."
	case file.Output == "":
		return file.Product + " with " + tally(file.Count) + "."
	}
	return file.Product + " with " + tally(file.Count) + ". Saved as " + file.Output + "."
}

// HTML is a page that needs no other file, and lists every step.
func (m *Migration) HTML() []byte {
	page := template.Must(template.New("report").Funcs(template.FuncMap{"outcome": outcome, "opaqueTypes": m.opaqueTypes}).Parse(pageSource))
	var out bytes.Buffer
	_ = page.Execute(&out, m) // a buffer takes all
	return out.Bytes()
}

const pageSource = `<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Migration report</title>
<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.1rem; margin: 2rem 0 0; overflow-wrap: anywhere }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .3rem .6rem; border-bottom: 1px solid #8884 }
td span { padding: .1rem .5rem; border-radius: 1rem }
.exact { background: #2a52 } .approximate { background: #ea04 } .opaque { background: #e334 }
</style>
<h1>Migration report</h1>
<p>{{.Summary}}</p>
{{with opaqueTypes}}<p>Opaque by type: {{.}}.</p>{{end}}
{{range .Files}}
<h2>{{.Source}}</h2>
<p>{{outcome .}}</p>
{{with .Remarks}}<ul>{{range .}}<li>{{.}}</li>{{end}}</ul>{{end}}
{{with .Tasks}}<table>
<tr><th>Step</th><th>Type</th><th>Id</th><th>Status</th><th>Notes</th></tr>
{{range .}}<tr><td>{{.Label}}</td><td>{{.SourceType}}</td><td>{{.ID}}</td><td><span class="{{.Status}}">{{.Status}}</span></td><td>{{range .Notes}}<div>{{.}}</div>{{end}}</td></tr>
{{end}}</table>{{end}}
{{end}}
</html>
`

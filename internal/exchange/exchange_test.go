package exchange

import (
	"path/filepath"
	"strings"
	"testing"

	"millrace/internal/exchange/build"
	"millrace/model"
)

func TestPathsStillLeadToTheSourcesData(t *testing.T) {
	home := t.TempDir()
	scenario := model.Parse("", []byte("millrace: 1\nstores: {near: {file: ./a.csv}, set: {file: '${dir}/a.csv'}, drive: {file: 'C:/a.csv'}}\n"))
	for to, near := range map[string]string{"": filepath.ToSlash(home) + "/old/a.csv", filepath.Join(home, "new"): "../old/a.csv"} {
		stores := rebase(scenario, filepath.Join(home, "old"), to).Root().Get("stores")
		for id, want := range map[string]string{"near": near, "set": "${dir}/a.csv", "drive": "C:/a.csv"} {
			if got := stores.Get(id).Get("file").Text(); got != want {
				t.Errorf("%s is at %s, not %s", id, got, want)
			}
		}
	}
}

func TestNamesStayTextInReports(t *testing.T) {
	step := build.Entry{Label: "<b>a|b\x1b\n", Status: build.Opaque}
	m := &Migration{[]*Result{{Source: "a.ktr", Report: build.Report{Tasks: []build.Entry{step}}}}}
	for name, want := range map[string]string{"r.html": "&lt;b&gt;a|b", "r.md": `| \<b\>a\|b |`, "r.txt": "<b>a|b (", "r.json": `"<b>a|b\u001b\n"`} {
		if got := string(m.Render(name)); !strings.Contains(got, want) {
			t.Errorf("%s lacks %s:\n%s", name, want, got)
		}
	}
}

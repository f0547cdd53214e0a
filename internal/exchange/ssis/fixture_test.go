package ssis

import (
	"context"
	"errors"
	"fmt"
	"html"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"millrace/internal/compile"
	"millrace/internal/eval"
	"millrace/internal/exchange/build"
	"millrace/internal/exchange/xmltree"
	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/model"
)

// In these fixtures the lineage id of column x of component a is a[x], and its ports are a.in and a.out unless named.

func props(pairs ...string) string {
	text := "<properties>"
	for pair := range slices.Chunk(pairs, 2) {
		text += `<property name="` + pair[0] + `">` + html.EscapeString(pair[1]) + "</property>"
	}
	return text + "</properties>"
}

func made(lineage, dataType, attributes string, pairs ...string) string {
	_, name, _ := strings.Cut(strings.TrimSuffix(lineage, "]"), "[")
	return fmt.Sprintf(`<outputColumn lineageId=%q name=%q dataType=%q %s>%s</outputColumn>`, lineage, name, dataType, attributes, props(pairs...))
}

func used(lineage, attributes string, pairs ...string) string {
	return fmt.Sprintf(`<inputColumn refId="in %s" lineageId=%[1]q %s>%s</inputColumn>`, lineage, attributes, props(pairs...))
}

func input(id string, columns ...string) string {
	return `<input refId="` + id + `"><inputColumns>` + strings.Join(columns, "") + "</inputColumns></input>"
}

func output(id, attributes, properties string, columns ...string) string {
	_, name, _ := strings.Cut(id, ".")
	return fmt.Sprintf(`<output refId=%q name=%q %s>%s<outputColumns>%s</outputColumns></output>`, id, name, attributes, properties, strings.Join(columns, ""))
}

func part(name, class, properties, inputs string, outputs ...string) string {
	return fmt.Sprintf(`<component refId=%q name=%[1]q componentClassID=%q>%s<connections><connection connectionManagerID="db"/></connections>
		<inputs>%s</inputs><outputs>%s</outputs></component>`, name, class, properties, inputs, strings.Join(outputs, ""))
}

// table reads columns given as "name type". The first is the key by which it is sorted.
func table(name string, columns ...string) string {
	for i, column := range columns {
		own, dataType, _ := strings.Cut(column, " ")
		columns[i] = made(name+"["+own+"]", dataType, map[int]string{0: `sortKeyPosition="1"`}[i])
	}
	return part(name, "Microsoft.OLEDBSource", props("AccessMode", "0", "OpenRowset", "["+name+"]"), "", output(name+".out", "", "", columns...))
}

// filled is an input whose external columns take these, each given as "lineage type".
func filled(id string, columns ...string) string {
	var own, outer string
	for i, column := range columns {
		lineage, dataType, _ := strings.Cut(column, " ")
		own += used(lineage, fmt.Sprintf(`externalMetadataColumnId="%d"`, i))
		outer += fmt.Sprintf(`<externalMetadataColumn refId="%d" name="c%[1]d" dataType=%q/>`, i, dataType)
	}
	return strings.Replace(input(id, own), "</input>", "<externalMetadataColumns>"+outer+"</externalMetadataColumns></input>", 1)
}

func sink(name string, columns ...string) string {
	return part(name, "{4ADA7EAA-136C-4215-8098-D7A7C27FC0D1}", props("AccessMode", "0", "OpenRowset", name), filled(name+".in", columns...))
}

// flowTask joins components by paths such as "a>b" and "a.other>b.left".
func flowTask(paths string, components ...string) string {
	text := ""
	for path := range strings.FieldsSeq(paths) {
		from, to, _ := strings.Cut(path, ">")
		if !strings.Contains(from, ".") {
			from += ".out"
		}
		if !strings.Contains(to, ".") {
			to += ".in"
		}
		text += fmt.Sprintf(`<path startId=%q endId=%q/>`, from, to)
	}
	return executable("flow", "Microsoft.Pipeline", "", "<ObjectData><pipeline><components>"+strings.Join(components, "")+"</components><paths>"+text+"</paths></pipeline></ObjectData>")
}

func executable(name, class, attributes, body string) string {
	return fmt.Sprintf(`<DTS:Executable DTS:refId=%q DTS:ObjectName=%[1]q DTS:ExecutableType=%q %s>%s</DTS:Executable>`, name, class, attributes, body)
}

type imported struct {
	t        *testing.T
	scenario *model.Scenario
	report   build.Report
	plan     *plan.Plan
}

func load(t *testing.T, tasks, rest string) imported {
	t.Helper()
	root, err := xmltree.Parse([]byte(executable("Package", "Microsoft.Package", "", `<ConnectionManagers>
		<ConnectionManager refId="db" ObjectName="db" CreationName="OLEDB"><ObjectData><ConnectionManager ConnectionString="Password=hunter2;"/></ObjectData></ConnectionManager>
		<ConnectionManager refId="file" ObjectName="list" CreationName="FLATFILE"><ObjectData>
			<ConnectionManager ConnectionString="in\list.txt" ColumnNamesInFirstDataRow="True" CodePage="1252" TextQualifier="_x0022_"><FlatFileColumns>
			<FlatFileColumn ObjectName="id" DataType="3" ColumnDelimiter="_x003B_"/><FlatFileColumn ObjectName="name" DataType="130" ColumnDelimiter="_x000D__x000A_"/>
		</FlatFileColumns></ConnectionManager></ObjectData></ConnectionManager></ConnectionManagers><Variables>
		<Variable Namespace="User" ObjectName="n"><VariableValue DataType="3">5</VariableValue></Variable>
		<Variable Namespace="User" ObjectName="s"><VariableValue DataType="8">x</VariableValue></Variable>
		</Variables><Executables>`+tasks+"</Executables>"+rest)))
	b := build.New(filepath.Join(t.TempDir(), "p.dtsx"), nil)
	if err == nil {
		err = Import(root, b)
	}
	if err != nil {
		t.Fatal(err)
	}
	scenario, report := b.Finish()
	compiled := compile.Scenario(context.Background(), scenario, compile.Options{})
	for _, fault := range compiled.Diagnostics {
		if fault.Severity == model.Error {
			t.Errorf("%s: %s", fault.Task, fault.Message)
		}
	}
	return imported{t, scenario, report, compiled.Plan}
}

// tables holds rows as "1|a,2|NULL", by table or file.
type tables map[string]string

func (w tables) Query(context.Context, *plan.SQL, [][]plan.Row) ([]plan.Row, error) {
	return nil, errors.New("a task did not lower")
}

func (w tables) Read(_ context.Context, store *plan.Store, columns []int) (records []plan.Record, _ error) {
	for line := range strings.FieldsFuncSeq(w[store.Table], func(r rune) bool { return r == ',' }) {
		var record plan.Record
		for _, at := range columns {
			var value expr.Value
			if cell := strings.Split(line, "|")[at]; cell != "NULL" {
				value, _ = expr.ParseValue(cell, store.Schema[at].Type)
			}
			record.Values = append(record.Values, value)
		}
		records = append(records, record)
	}
	return records, nil
}

func (p imported) wantRows(given, want tables) {
	p.t.Helper()
	if p.report.Count(build.Opaque) > 0 {
		p.t.Fatalf("some are opaque: %+v", p.report.Tasks)
	}
	result, err := eval.Run(context.Background(), p.plan, given)
	if err != nil || result.Abort != nil {
		p.t.Fatalf("got %v, %+v", err, result)
	}
	got := tables{}
	for _, store := range p.plan.Stores {
		var lines []string
		for _, row := range result.Targets[store.ID].Rows {
			var cells []string
			for _, value := range row {
				cells = append(cells, map[bool]string{true: "NULL", false: value.String()}[value.IsNull()])
			}
			lines = append(lines, strings.Join(cells, "|"))
		}
		slices.Sort(lines)
		got[store.Table] += strings.Join(lines, ",")
	}
	for name, rows := range want {
		if got[name] != rows {
			p.t.Errorf("%s holds %s, want %s", name, got[name], rows)
		}
	}
}

func (p imported) wantStatus(label string, status build.Status, note string) {
	p.t.Helper()
	if !slices.ContainsFunc(p.report.Tasks, func(e build.Entry) bool {
		return e.Label == label && e.Status == status && strings.Contains(strings.Join(e.Notes, " "), note)
	}) {
		p.t.Errorf("%s is not %s for %q: %+v", label, status, note, p.report.Tasks)
	}
}

// wantSetting checks the text at a path such as control/load/kind.
func (p imported) wantSetting(path, want string) {
	p.t.Helper()
	value := p.scenario.Root()
	for key := range strings.SplitSeq(path, "/") {
		if len(key) == 1 && key[0] <= '9' && int(key[0]-'0') < len(value.Items()) {
			value = value.Items()[key[0]-'0']
		} else {
			value = value.Get(key)
		}
	}
	if value.Text() != want {
		p.t.Errorf("%s is %q, want %q", path, value.Text(), want)
	}
}

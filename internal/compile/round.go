package compile

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/internal/secret"
	"millrace/model"
)

// perOf lists the parameters that have a mark for each value: those that the input names, those in its store's location,
// and those of loops which the process uses. Of any other that chooses rows only the user knows: one mark for all
// regions would skip rows, and one for each load date would repeat them.
func (c *compiler) perOf(process *processEntry, task *taskEntry, home *plan.Write) []string {
	per, across := c.listedParams(task, "watermark_per"), c.listedParams(task, "watermark_across")
	for _, name := range slices.Sorted(maps.Keys(per)) {
		if across[name] {
			task.Fail("watermark_across", task.Settings.Get("watermark_across"), "bad-value", name+" is in watermark_per too", "Keep it in one of the two.")
		}
	}
	implied := c.loopParamsUsed(process)
	for name := range paramsIn(c.locationOf(task)...) {
		if !secret.IsParam(c.root, name, c.env.Params[name]) { // which may be changed while the rows stay the same
			implied[name] = true
		}
	}
	maps.DeleteFunc(implied, func(name string, _ bool) bool { return across[name] })
	maps.Copy(per, implied)

	var apart map[string]bool // each of their values has another target, and so other marks
	if home != nil && c.tasks[home.Task.ID] != nil {
		apart = paramsIn(c.locationOf(c.tasks[home.Task.ID])...)
	}
	choosers := c.choosers(process, task)
	for _, name := range slices.Sorted(maps.Keys(choosers)) {
		if _, known := c.env.Params[name]; known && !per[name] && !across[name] && !apart[name] {
			task.Fail("watermark", task.Settings.Get("watermark"), "watermark-param",
				fmt.Sprintf("the parameter %s can choose rows in %s, and the watermark does not say whether each value has its own mark", name, choosers[name]),
				fmt.Sprintf("Add watermark_per: [%s] if each value loads other rows, as a region does, or watermark_across: [%[1]s] if each goes on from the last, as a load date does.", name))
		}
	}
	return slices.Sorted(maps.Keys(per))
}

func (c *compiler) listedParams(task *taskEntry, key string) map[string]bool {
	names := map[string]bool{}
	for _, item := range kinds.Items(task.Settings.Get(key)) {
		if _, known := c.env.Params[item.Text()]; known {
			names[item.Text()] = true
		} else if !task.Faulty(key) {
			task.FailWith(key, item, "", expr.UnknownParam(item.Text(), c.env.Params))
		}
	}
	return names
}

func (c *compiler) loopParamsUsed(process *processEntry) map[string]bool {
	var settings []model.Value
	for _, task := range process.tasks {
		if settings = append(settings, task.Settings); !task.isOutput() {
			settings = append(settings, c.locationOf(task)...)
		}
	}
	used, names := paramsIn(settings...), map[string]bool{}
	kinds.EachStep(c.root, func(_ []string, _ string, step model.Entry) {
		if name := step.Value.Get("for").Get("param").Text(); used[name] {
			names[name] = true
		}
	})
	return names
}

var urlPassword = regexp.MustCompile(`(?i):\$\{[^}]*\}@|password=[^&\s]*`)

// locationOf returns the settings that say where a task's store is, if it has one. A password is none of them.
func (c *compiler) locationOf(task *taskEntry) []model.Value {
	store := c.storeOf(task)
	if store == nil {
		return nil
	}
	settings := store.place.Settings
	connection := c.root.Get("connections").Get(settings.Get("connection").Text())
	return []model.Value{settings, connection.Get("path"), model.Text(urlPassword.ReplaceAllString(connection.Get("url").Text(), ""))}
}

// choosers finds the parameters that can decide which of an input's rows are loaded, each with the first task where it does.
// One that only fills a column does so once a condition names that column.
func (c *compiler) choosers(process *processEntry, input *taskEntry) map[string]string {
	found, fills := map[string]string{}, map[string]map[string]bool{}
	paramsBehind := func(settings ...model.Value) map[string]bool {
		names := paramsIn(settings...)
		eachText(settings, true, func(text string) {
			for column, params := range fills {
				if hasWord(text, column) {
					maps.Copy(names, params)
				}
			}
		})
		return names
	}
	fill := func(column string, from model.Value) {
		if params := paramsBehind(from); len(params) > 0 {
			maps.Copy(params, fills[column]) // another branch may have a column of that name
			fills[column] = params
		}
	}
	related := relatedTo(input.Plan, process.Tasks)
	for _, planned := range process.Tasks {
		task := c.tasks[planned.ID]
		if task == nil || !related[planned] || task.isOutput() {
			continue
		}
		get := task.Settings.Get
		for _, entry := range slices.Concat(get("set").Entries(), get("take").Entries()) {
			fill(entry.Key, entry.Value)
		}
		for _, entry := range get("rename").Entries() {
			fill(entry.Value.Text(), model.Text(entry.Key))
		}
		names := paramsBehind(get("where"), get("cases"), get("match"), get("sql"))
		maps.Copy(names, paramsIn(c.locationOf(task)...))
		for name := range names {
			if found[name] == "" {
				found[name] = task.ID
			}
		}
	}
	return found
}

// relatedTo returns the tasks that a task's rows reach, and all that feed those.
func relatedTo(task *plan.Task, ordered []*plan.Task) map[*plan.Task]bool {
	related := map[*plan.Task]bool{}
	follow(task, related, false)
	for _, later := range slices.Backward(ordered) {
		for _, inlet := range later.Inlets {
			related[inlet.From.Task] = related[inlet.From.Task] || related[later]
		}
	}
	return related
}

func hasWord(text, word string) bool {
	return regexp.MustCompile(`(?i)(^|[^\pL\pN_])` + regexp.QuoteMeta(word) + `($|[^\pL\pN_])`).MatchString(text)
}

// roundOf spells the values of some parameters, and a secret one by a digest that is slow to guess from.
func (c *compiler) roundOf(names []string) string {
	const passes, size = 20_000, 8
	var parts []string
	for _, name := range names {
		value := c.env.Params[name]
		if relative, err := filepath.Rel(c.Plan.Dir, value); err == nil { // so that the scenario's folder can move
			value = filepath.ToSlash(relative)
		}
		if secret.IsParam(c.root, name, value) {
			digest, _ := pbkdf2.Key(sha256.New, value, []byte("millrace watermark "+name), passes, size) // the sizes are sound
			value = fmt.Sprintf("[hidden %x]", digest)
		}
		parts = append(parts, name+"="+value)
	}
	return strings.Join(parts, ", ")
}

var paramUse = regexp.MustCompile(`\$\{([^}]*)\}|(?i:\bparam)\s*\(\s*'([^']*)'`)

func paramsIn(settings ...model.Value) map[string]bool {
	names := map[string]bool{}
	eachText(settings, false, func(text string) {
		for _, match := range paramUse.FindAllStringSubmatch(text, -1) {
			names[match[1]+match[2]] = true
		}
	})
	return names
}

// eachText visits the texts of some settings, other than notes and labels.
func eachText(settings []model.Value, keysToo bool, visit func(string)) {
	for _, setting := range settings {
		visit(setting.Text())
		eachText(setting.Items(), keysToo, visit)
		for _, entry := range setting.Entries() {
			if keysToo {
				visit(entry.Key)
			}
			if entry.Value.Shape() != model.Scalar || entry.Key != "note" && entry.Key != "label" {
				eachText([]model.Value{entry.Value}, keysToo, visit)
			}
		}
	}
}

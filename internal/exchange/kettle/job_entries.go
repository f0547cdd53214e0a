package kettle

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"millrace/internal/exchange/build"
)

const (
	startKind = "SPECIAL"
	dummyKind = "DUMMY"
	joinKind  = "JOIN"
	abortKind = "ABORT"
)

type entryType struct {
	names   []string
	becomes string
	convert func(*action)
}

// entryTypes is filled in init, because a job's entries may be jobs.
var entryTypes []entryType

func init() {
	entryTypes = []entryType{
		{[]string{startKind}, "start", startEntry},
		{[]string{"SUCCESS"}, "end", successEntry},
		{[]string{abortKind}, "end with an error", abortEntry},
		{[]string{dummyKind}, "xor", dummyEntry},
		{[]string{joinKind}, "and", joinEntry},
		{[]string{"TRANS", "PIPELINE"}, "run", transformationEntry},
		{[]string{"JOB", "WORKFLOW"}, "subprocess", jobEntry},
		{[]string{"SQL"}, "sql", sqlEntry},
		{[]string{"TABLE_EXISTS"}, "sql", tableExistsEntry},
		{[]string{"SIMPLE_EVAL"}, "xor", evaluationEntry},
		{[]string{"SET_VARIABLES"}, "parameters", variablesEntry},
		{[]string{"WRITE_TO_LOG"}, "message", logEntry},
		{[]string{"DELAY"}, "message", delayEntry},
		{[]string{"WAIT_FOR_FILE"}, "wait", waitEntry},
		{[]string{"FILE_EXISTS"}, "wait", fileExistsEntry},
		{[]string{"MOVE_FILES"}, "move", moveEntry},
	}
}

func jobTypes() []build.Type {
	var types []build.Type
	for _, t := range entryTypes {
		types = append(types, build.Type{Product: "Kettle jobs and Hop workflows", Name: strings.Join(t.names, ", "), Becomes: t.becomes})
	}
	return types
}

func startEntry(a *action) {
	if a.node.Int("schedulerType", 0) != 0 || a.node.Flag("repeat") {
		a.step.Approximate("it starts once and at once: the schedule is left out")
	}
	a.node.Ignore("*")
	a.become("start")
}

func successEntry(a *action) {
	if a.become("xor"); len(a.targets(true)) == 0 && a.then == nil {
		a.become("end")
	}
}

func abortEntry(a *action) {
	a.node.Ignore("loglevel", "always_log_rows")
	message := cmp.Or(a.asStep.declared(a.node.Text("message")), a.name)
	if a.become("end", build.Text("error", message)); a.caught {
		a.step.Note(message)
		a.become("xor")
	}
}

func dummyEntry(a *action) {
	a.node.Ignore("*")
	a.become("xor")
	afterFailure := slices.ContainsFunc(a.from, func(hop jobHop) bool { return hop.onFailure && hop.to.kind != startKind })
	if afterFailure && len(a.hops) == 0 {
		a.step.Approximate("a failure that ends here does not fail the job")
	}
	if afterFailure && !slices.Equal(a.targets(true), a.targets(false)) {
		a.refuse("it chooses a hop by the result of the entry before it")
	}
}

func joinEntry(a *action) {
	a.become("and")
	mayFail := func(hop jobHop) bool { return hop.onFailure && hop.to.kind != startKind && hop.to.kind != dummyKind }
	if slices.ContainsFunc(a.from, mayFail) || !slices.Equal(a.targets(true), a.targets(false)) && len(a.targets(false)) > 0 {
		a.refuse("it also joins branches that have failed")
	}
	if len(a.targets(false)) > 0 {
		a.step.Approximate("nothing follows it when a branch fails")
	}
}

func logEntry(a *action) {
	a.node.Ignore("loglevel")
	text := strings.Trim(a.node.Text("logsubject")+": "+a.node.Text("logmessage"), ": ")
	a.become("message", build.Text("text", cmp.Or(a.asStep.declared(text), a.name)))
}

func delayEntry(a *action) {
	unit := map[int]string{1: "min", 2: "h"}[a.node.Int("scaletime", 0)]
	pause := a.node.Text("maximumTimeout") + " " + cmp.Or(unit, "s")
	a.step.Approximate("it does not pause for %s", pause)
	a.become("message", build.Text("text", "A pause of "+a.asStep.declared(pause)+" was here"))
}

func waitEntry(a *action) {
	a.node.Ignore("check_cycle_time", "file_size_check", "add_filename_result")
	timeout := "8760h"
	if seconds := a.node.Int("maximum_timeout", 0); seconds > 0 {
		timeout = fmt.Sprintf("%ds", seconds)
	} else {
		a.step.Approximate("it gives up after a year")
	}
	a.become("wait", build.Text("file", a.file(a.node.Text("filename"))), build.Text("timeout", timeout))
}

func fileExistsEntry(a *action) {
	a.step.Approximate("it looks for a file, not a folder, and for three seconds")
	a.become("wait", build.Text("file", a.file(a.node.Text("filename"))), build.Text("timeout", "3s"))
}

// plainWildcard matches the regular expressions that a pattern with stars can say.
var plainWildcard = regexp.MustCompile(`^\^?((?:[\w -]|\\\.|\.\*)+)\$?$`)

func moveEntry(a *action) {
	n := a.node
	n.Ignore("add_result_filesname", "nr_errors_less_than", "move_empty_folders", "ifmovedfileexists", "create_move_to_folder")
	n.Default("success_condition", "success_if_no_errors")
	n.Default("iffileexists", "overwrite_file", "fail", "do_nothing")
	moves := n.All("fields/field")
	if len(moves) != 1 {
		a.refuse("it has %d lines of files to move, and a step has one", len(moves))
		return
	}
	file, to := a.file(moves[0].Text("source_filefolder")), a.file(moves[0].Text("destination_filefolder"))
	if wildcard := moves[0].Text("wildcard"); wildcard != "" {
		match := plainWildcard.FindStringSubmatch(wildcard)
		if match == nil {
			a.refuse("its wildcard %s is more than a pattern with stars", wildcard)
			return
		}
		file = strings.TrimSuffix(file, "/") + "/" + strings.NewReplacer(`\.`, ".", ".*", "*").Replace(match[1])
		a.step.Approximate("it aborts when no file matches")
	}
	if !n.Flag("destination_is_a_file") {
		to = strings.TrimSuffix(to, "/") + "/"
	}
	if !n.Flag("create_destination_folder") {
		a.step.Approximate("the folder is made if it is missing")
	}
	if n.Text("iffileexists") == "do_nothing" {
		a.step.Approximate("it aborts when a new name is taken")
	}
	a.become("move", build.Text("file", file), build.Text("to", to), build.Flag("overwrite", n.Text("iffileexists") == "overwrite_file"))
}

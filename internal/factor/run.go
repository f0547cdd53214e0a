package factor

import (
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
)

// rejectPorts are the exits by which rows are turned away.
var rejectPorts = []string{"error", "rejected", "missing", "duplicates"}

func (l *Lowering) lowerRun() {
	f := l.Factor
	f.Aspect = plan.OfRun
	l.readRange(map[string]plan.Unit{Rows: plan.Number, Duration: plan.Seconds, RejectRate: plan.Share}[f.Measure])
	if l.text("where") != "" {
		l.refuse("where", "where chooses among the rows of a store", "Name a store, or remove it.")
	}
	whose, processes := "the run", l.Plan.Processes
	if f.Process != nil {
		whose, processes = f.Process.Name(), []*plan.Process{f.Process}
	}
	switch {
	case l.text("task") != "":
		l.countTask()
	case f.Measure == Duration:
		f.About = "the duration of " + whose
	case f.Measure == Rows:
		f.About = "the number of rows written by " + whose
		l.countProcesses(processes)
	default:
		f.About = "the reject rate of " + whose
		l.countProcesses(processes)
	}
	switch {
	case !f.Aborts || !l.isSound():
	case f.Process == nil:
		l.refuse("abort", "a figure of the whole run is known only when every process has committed", "Name the process that it is to abort.")
	case f.Measure == Duration:
		f.Process.Limit = append(f.Process.Limit, f)
	default:
		l.gateCounts()
	}
}

func (l *Lowering) countProcesses(processes []*plan.Process) {
	f := l.Factor
	for _, process := range processes {
		f.Broken = f.Broken || isBroken(process)
		for _, task := range process.Tasks {
			switch {
			case task.Broken:
			case f.Measure == RejectRate:
				if f.Counted = append(f.Counted, rejects(task)...); task.Class == plan.DataInput {
					f.Among = append(f.Among, task.Exits...)
				}
			case len(task.Writes) > 0:
				f.Counted = append(f.Counted, task.Inlets[0].From)
			}
		}
	}
}

func isBroken(process *plan.Process) bool {
	return len(process.Tasks) == 0 || slices.ContainsFunc(process.Tasks, func(t *plan.Task) bool { return t.Broken })
}

func rejects(task *plan.Task) []*plan.Exit {
	return slices.DeleteFunc(slices.Clone(task.Exits), func(e *plan.Exit) bool { return !slices.Contains(rejectPorts, e.Port) })
}

// Exits lists every TASK and TASK.EXIT that a factor can count.
func Exits(p *plan.Plan) (ids []string) {
	for _, process := range p.Processes {
		for _, task := range process.Tasks {
			ids = append(ids, task.ID)
			for _, exit := range task.Exits {
				if exit.Port != plan.Main {
					ids = append(ids, exit.ID())
				}
			}
		}
	}
	return ids
}

func (l *Lowering) countTask() {
	f, named := l.Factor, l.text("task")
	id, port, _ := strings.Cut(named, ".")
	task, process := l.Plan.Task(id)
	switch {
	case task != nil && task.Broken:
		f.Broken = true
		return
	case task == nil || port != "" && task.Exit(port) == nil:
		l.FailWith("task", l.get("task"), "", expr.Misnamed("unknown-task", "there is no task or exit "+named, named, Exits(l.Plan)))
		return
	case f.Process != nil && f.Process != process:
		l.refuse("process", id+" belongs to "+process.ID, "Remove the process; the task says it.")
	}
	f.Process, f.About = process, "the number of rows of "+strings.TrimSuffix(task.Name()+" ("+port+")", " ()")
	if f.Measure == RejectRate {
		f.Among, f.About = task.Exits, strings.Replace(f.About, "number of rows", "reject rate", 1)
	}
	switch {
	case port != "":
		f.Counted = []*plan.Exit{task.Exit(port)}
	case f.Measure == RejectRate:
		if f.Counted = rejects(task); len(f.Counted) == 0 {
			l.refuse("task", id+" has no exit by which it turns rows away", "Name an exit, as TASK.EXIT, or draw an arrow from the task's error exit.")
		}
	case len(task.Writes) > 0:
		f.Counted = []*plan.Exit{task.Inlets[0].From}
	case task.Exit(plan.Main) != nil:
		f.Counted = []*plan.Exit{task.Exit(plan.Main)}
	default:
		f.Counted = task.Exits
	}
}

// gateCounts counts the rows of the exits once more, inside the process.
func (l *Lowering) gateCounts() {
	f := l.Factor
	if len(f.Counted)+len(f.Among) == 0 {
		return
	}
	gate := plan.NewGate(f.Process, f)
	var parts []flow.Flow
	for i, exit := range slices.Concat(f.Counted, f.Among) {
		counted := flow.Of(plan.NewGroup(plan.NewGauge(gate, exit), nil, []plan.Output{{Name: "rows", Expr: expr.Must("count")}}))
		part, whole := expr.Expr(counted.Last()), integer(0)
		if i >= len(f.Counted) {
			part, whole = whole, part
		}
		parts = append(parts, counted.Project([]plan.Output{{Name: "part", Expr: part}, {Name: "whole", Expr: whole}}))
	}
	l.check(gate, l.total(flow.Union(parts)))
}

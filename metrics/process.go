package metrics

import "millrace/internal/plan"

// Process is the node and action counts of one data process.
type Process struct {
	ID    string `json:"-"`
	Label string `json:"label"`

	BN     int // branching nodes
	JN     int // joins and unions
	LN     int // lookups with one action
	LNAll  int `json:"LN_all"`
	SN     int // script nodes: those with several actions
	RSN    int // row-set nodes
	RbRN   int // row-by-row nodes
	ION    int // inputs and outputs with one action
	IONAll int `json:"ION_all"`
	CAC    int // actions
	// CA is, by task, a script node's share of all the actions, and 0 for any other node.
	CA map[string]float64
}

func countProcess(process *plan.Process) Process {
	p := countTasks(process.Tasks...)
	p.ID, p.Label = process.ID, process.Name()
	return p
}

func countTasks(tasks ...*plan.Task) Process {
	p := Process{CA: map[string]float64{}}
	for _, task := range tasks {
		p.CAC += max(1, len(task.Actions))
	}
	for _, task := range tasks {
		simple := 1
		if p.CA[task.ID] = 0; len(task.Actions) > 1 {
			p.SN++
			simple, p.CA[task.ID] = 0, float64(len(task.Actions))/float64(p.CAC)
		}
		switch task.Class {
		case plan.Filtering:
			p.BN++
		case plan.Joining, plan.Uniting:
			p.JN++
		case plan.FieldLookup:
			p.LN, p.LNAll = p.LN+simple, p.LNAll+1
		case plan.Sorting, plan.Pivoting, plan.Aggregation:
			p.RSN++
		case plan.FieldDerivation, plan.FieldGeneration:
			p.RbRN++
		case plan.DataInput, plan.DataOutput:
			p.ION, p.IONAll = p.ION+simple, p.IONAll+1
		}
	}
	return p
}

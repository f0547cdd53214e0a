package edit

import (
	"errors"
	"slices"

	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/model"
)

var (
	errFixedArrow  = errors.New("every adapter feeds the queue; draw a new arrow to start an ETLet")
	errScheduleEnd = errors.New("a schedule starts an ETLet")
)

// The shapes of the events diagram that are no entries of the file.
var (
	// unknownAdapter stands in for a misspelt kind, so that its adapter is still drawn.
	unknownAdapter = &kinds.Kind{Name: "unknown", Title: "Adapter"}
	queue          = &kinds.Kind{Name: QueueKind, Title: "Queue", Help: "The events of all adapters wait here, in order, until their ETLets have run."}
	schedule       = &kinds.Kind{Name: ScheduleKind, Title: "Schedule", Group: kinds.ETLet.Group,
		Help: "Starts an ETLet again and again. Drop it on one, or on a free place for a new one.",
		Settings: slices.DeleteFunc(slices.Clone(kinds.TriggerSettings), func(s kinds.Setting) bool {
			return s.Key != "every" && s.Key != "start" && s.Key != "end"
		})}
)

// partKinds is the palette.
var partKinds = append(slices.Clone(kinds.AllEventParts), schedule)

// adapterDefaults are what a new adapter starts with, so that it works at once.
var adapterDefaults = map[string]model.Entry{
	string(plan.FolderAdapter): entry("path", "inbox"),
	string(plan.HTTPAdapter):   entry("listen", plan.DefaultListen),
}

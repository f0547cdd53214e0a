package page

import (
	"slices"

	"millrace/internal/plan"
	"millrace/simulate/internal/cpn"
)

type builder struct {
	*Page
	inlets map[*plan.Inlet]*Place
}

func (b *builder) addPlace(role Role, task *plan.Task, colour plan.Op) *Place {
	place := &Place{ID: cpn.Place(len(b.Places)), Role: role, Task: task, Schema: colour.Schema(), colour: colour}
	b.Places = append(b.Places, place)
	return place
}

func (b *builder) addTransition(t *Transition) *Transition {
	t.Task = t.unit.task
	if t.Once() {
		t.awaitUpstream(t.Takes, map[*Transition]bool{})
	}
	for _, place := range t.Gives {
		place.feeders = append(place.feeders, t)
	}
	b.Transitions = append(b.Transitions, t)
	return t
}

// awaitUpstream makes t wait for everything that could still put a row in these places.
func (t *Transition) awaitUpstream(places []*Place, seen map[*Transition]bool) {
	for _, place := range places {
		for _, feeder := range place.feeders {
			if seen[feeder] {
				continue
			}
			seen[feeder] = true
			if feeder.Once() {
				t.After = append(t.After, feeder)
			} else if !slices.Contains(t.Awaits, feeder.Takes[0]) {
				t.Awaits = append(t.Awaits, feeder.Takes[0])
			}
			t.awaitUpstream(slices.Concat(feeder.Takes, feeder.Reads), seen)
		}
	}
}

// readersOf gives each reader of an exit a place of its own, so that fan-out copies.
func (b *builder) readersOf(exit *plan.Exit) []*Place {
	readers := slices.Concat(exit.Readers, exit.Gauges)
	places := make([]*Place, len(readers))
	for i, inlet := range readers {
		places[i] = b.addPlace(Idle, inlet.Task, exit.Op)
		places[i].From, places[i].Copy, b.inlets[inlet] = exit, i > 0, places[i]
	}
	return places
}

func (p *Place) fillFrom(task *plan.Task, scan *plan.Scan) {
	p.scan, p.scanner, p.Source = scan, task, scan.Store
}

func (b *builder) addTask(task *plan.Task) {
	switch {
	case task.Broken:
	case task.IsPlain() && len(task.Writes) == 0:
		exit := task.Exits[0]
		places := b.readersOf(exit)
		if len(places) == 0 { // its records are read all the same, and a bad one aborts
			places = append(places, b.addPlace(Idle, task, exit.Op))
		}
		for _, place := range places {
			place.fillFrom(task, exit.Op.(*plan.Scan))
		}
	case task.IsPlain():
		for _, place := range b.addUnit(task).places {
			if place.From != nil {
				place.Role, place.Target = Pending, task.Writes[0].Store
			}
		}
	default:
		u := b.addUnit(task)
		if u.blocking {
			b.addBlocking(u)
		} else {
			b.addRowwise(u)
		}
	}
}

func (b *builder) addUnit(task *plan.Task) *unit {
	u := &unit{task: task, shape: shapeOf(task), places: map[plan.Op]*Place{}}
	for _, leaf := range u.leaves {
		switch leaf := leaf.(type) {
		case *plan.Inlet:
			u.places[leaf] = b.inlets[leaf]
			u.places[leaf].Role = Flow
		case *plan.Scan:
			u.places[leaf] = b.addPlace(Table, task, leaf)
			u.places[leaf].fillFrom(task, leaf)
		}
	}
	b.units = append(b.units, u)
	return u
}

func (b *builder) addOutlets(u *unit) {
	for _, exit := range u.task.Exits {
		u.outlets = append(u.outlets, outlet{exit.Op, exit.Port, b.readersOf(exit)})
	}
	for _, write := range u.task.Writes {
		place := b.addPlace(Pending, u.task, write.In)
		place.Target = write.Store
		u.outlets = append(u.outlets, outlet{write.In, plan.Main, []*Place{place}})
	}
}

func (b *builder) addBlocking(u *unit) {
	b.addOutlets(u)
	t := &Transition{Sort: Blocks, unit: u, Guard: blockingGuard(u.task)}
	for _, leaf := range u.leaves {
		if place := u.places[leaf]; place.Role == Table {
			t.Reads = append(t.Reads, place)
		} else {
			t.Takes = append(t.Takes, place)
		}
	}
	for _, o := range u.outlets {
		t.Gives = append(t.Gives, o.places...)
	}
	b.addTransition(t)
}

func (b *builder) addRowwise(u *unit) {
	var tables []*Place
	for _, leaf := range u.leaves {
		if !u.streamed[leaf] {
			tables = append(tables, b.addTable(u, leaf))
		}
	}
	b.addOutlets(u)
	for _, leaf := range u.leaves {
		if !u.streamed[leaf] {
			continue
		}
		u.places[leaf].Role = Flow
		add := func(t Transition) {
			t.unit, t.Takes, t.Reads, t.After = u, []*Place{u.places[leaf]}, tables, u.gathers
			b.addTransition(&t)
		}
		for i, o := range u.outlets {
			if dependsOn(o.op, leaf) {
				add(Transition{Sort: Passes, Port: o.port, outlet: i, Gives: o.places, Guard: guard(o.op, leaf)})
			}
		}
		if drop := u.dropper(leaf); drop != nil {
			add(Transition{Sort: Discards, Guard: dropGuard(drop)})
		}
	}
}

// addTable returns the place that a reference is read from. A store's snapshot is whole from the start;
// a flow has to be gathered.
func (b *builder) addTable(u *unit, leaf plan.Op) *Place {
	place := u.places[leaf]
	if place.scan != nil {
		place.Role = Table
		return place
	}
	table := b.addPlace(Table, u.task, place.colour)
	table.From, u.places[leaf] = place.From, table
	gather := &Transition{Sort: Gathers, unit: u, Takes: []*Place{place}, Gives: []*Place{table}}
	u.gathers = append(u.gathers, b.addTransition(gather))
	return table
}

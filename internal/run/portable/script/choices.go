package script

import (
	"slices"

	"millrace/internal/plan"
)

func isDefault(arrow *plan.Arrow) bool { return arrow.When == "" }

// choose settles a choice by the parameters. One that counts rows can only be passed by.
func (r *route) choose(step *plan.Step, facts plan.Facts) []*plan.Arrow {
	for i, arrow := range step.Next {
		if len(arrow.Counted) > 0 {
			next, isSame := r.meeting(step.Next[i:])
			if !isSame {
				r.refuse(step, "a script cannot choose its way by a count of rows")
				return nil
			}
			r.note("Left out: the choice of step " + step.Name() + ", which has no bearing on rows.")
			if next == nil {
				return nil
			}
			return []*plan.Arrow{next}
		}
		holds, err := r.plan.Binder.Holds(arrow, facts)
		if err != nil {
			r.refuse(step, err.Error())
			return nil
		}
		if holds {
			if len(step.Next) > 1 || !isDefault(arrow) {
				r.note("Settled at the export: step " + step.Name() + " goes on to " + arrow.To.Name() + ".")
			}
			return step.Next[i : i+1]
		}
	}
	if len(step.Next) > 0 {
		r.refuse(step, "with these parameters, none of its conditions holds, and it has no default")
	}
	return nil
}

// meeting reports whether the arrows of a choice all come to the same, and returns the arrow to that, or nil for an end.
func (r *route) meeting(arrows []*plan.Arrow) (next *plan.Arrow, isSame bool) {
	if !slices.ContainsFunc(arrows, isDefault) { // the run aborts when none holds
		return nil, false
	}
	next = r.landing(arrows[0])
	for _, arrow := range arrows[1:] {
		// A join tells its arrows apart.
		if other := r.landing(arrow); other != next && (other == nil || next == nil || other.To != next.To || next.To.Kind == plan.AndStep) {
			return nil, false
		}
	}
	return next, true
}

// landing follows an arrow past all that has no bearing on rows. It returns nil at an end.
func (r *route) landing(arrow *plan.Arrow) *plan.Arrow {
	step := arrow.To
	switch {
	case changesData(step), step.Error != "", step.Kind == plan.AndStep:
		return arrow
	case step.Kind == plan.XorStep && len(step.Next) > 0:
		if next, isSame := r.meeting(step.Next); isSame {
			return next
		}
		return arrow
	case len(step.Next) > 1:
		return arrow
	}
	if r.leaveOut(step); len(step.Next) == 0 {
		return nil
	}
	return r.landing(step.Next[0])
}

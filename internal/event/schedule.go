package event

import (
	"fmt"
	"html"
	"time"

	"millrace/internal/plan"
)

// TickType is the type of the events that schedules make.
const TickType = "millrace.tick"

// Tick returns the event of an ETLet's schedule at one moment: <Tick id type etlet at>, with at in UTC.
// Its id comes from the ETLet and the moment, so a tick that is sent twice counts once.
func Tick(etlet *plan.ETLet, at time.Time) *Event {
	id, stamp := html.EscapeString(etlet.ID), at.UTC().Format("2006-01-02T15:04:05.999")
	tick, _ := Parse(fmt.Appendf(nil, `<Tick id="tick/%s/%s" type="%s" etlet="%s" at="%s"/>`, id, stamp, TickType, id, stamp))
	return tick
}

// IsTick reports whether a schedule made the event. It starts the ETLet that it names, and no other.
func (e *Event) IsTick() bool { return e.Type == TickType }

// NextTick returns the first moment after a given one at which a schedule is due, or false when it has ended.
// Ticks fall on Start and every period from it, up to and including End. Without a Start they count from 1970 in UTC.
func NextTick(schedule *plan.Trigger, after time.Time) (time.Time, bool) {
	if schedule.Every <= 0 {
		return time.Time{}, false
	}
	next := schedule.Start
	if next.IsZero() || !after.Before(next) {
		next = floor(schedule, after).Add(schedule.Every)
	}
	return next, schedule.End.IsZero() || !next.After(schedule.End)
}

// LastTick returns the latest moment up to now at which a schedule was due, or false when there is none.
func LastTick(schedule *plan.Trigger, now time.Time) (time.Time, bool) {
	if !schedule.End.IsZero() && now.After(schedule.End) {
		now = schedule.End
	}
	if schedule.Every <= 0 || now.Before(schedule.Start) {
		return time.Time{}, false
	}
	return floor(schedule, now), true
}

// floor counts in microseconds, as a Duration spans only three centuries.
func floor(schedule *plan.Trigger, at time.Time) time.Time {
	var origin int64
	if !schedule.Start.IsZero() {
		origin = schedule.Start.UnixMicro()
	}
	period := max(schedule.Every.Microseconds(), 1)
	past := ((at.UnixMicro()-origin)%period + period) % period
	return time.UnixMicro(at.UnixMicro() - past).In(at.Location())
}

package page

import (
	"slices"

	"millrace/internal/plan"
)

// Sample returns the limits that start a simulation from the first n rows of each input. Whatever ends up being
// looked up, in the same process or through a store in a later one, stays whole: else rows would miss their match.
func Sample(pages []*Page, n int) map[*Place]int {
	limits := map[*Place]int{}
	if n <= 0 {
		return limits
	}
	var lookedUp []*plan.Store
	for _, p := range slices.Backward(pages) {
		whole := p.wholePlaces(lookedUp)
		for _, place := range p.Places {
			switch {
			case place.scan == nil:
			case whole[place]:
				lookedUp = append(lookedUp, place.Source)
			default:
				limits[place] = n
			}
		}
	}
	return limits
}

// wholePlaces finds the places that feed a reference, or one of these stores.
func (p *Page) wholePlaces(stores []*plan.Store) map[*Place]bool {
	whole := map[*Place]bool{}
	var keep func(*Place)
	keep = func(place *Place) {
		if whole[place] {
			return
		}
		whole[place] = true
		for _, feeder := range place.feeders {
			for _, taken := range feeder.Takes {
				keep(taken)
			}
		}
	}
	for _, u := range p.units {
		for _, leaf := range u.leaves {
			if !u.streamed[leaf] {
				keep(u.places[leaf])
			}
		}
	}
	for _, place := range p.Places {
		if place.Role == Table || place.Target != nil && slices.ContainsFunc(stores, place.Target.SameData) {
			keep(place)
		}
	}
	return whole
}

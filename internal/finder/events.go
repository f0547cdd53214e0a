package finder

import (
	"millrace/internal/edit"
	"millrace/model"
)

// parts lists the shapes of the events diagram, and the diagram itself if it has any.
func parts(s *model.Scenario) (places []Place) {
	sheet := edit.SheetOf(edit.EventSheet)
	for _, shape := range sheet.Shapes(s) {
		kind := sheet.KindOf(shape.Value)
		places = append(places, Place{Name: sheet.Name(s, shape.Key), Detail: kind.Title + " in Events", Icon: kind.Name, Process: edit.EventSheet, ID: shape.Key})
	}
	if places == nil {
		return nil
	}
	return append(places, Place{Name: edit.PartName(s, edit.EventSheet), Detail: "Adapters, ETLets and their triggers", Icon: "events", Process: edit.EventSheet})
}

package compile

import (
	"millrace/internal/event"
	"millrace/internal/kinds"
	"millrace/internal/plan"
)

func (c *compiler) readEventStore(store *plan.Store, place *kinds.Place) {
	settings := place.Settings
	store.Event = true
	store.Events = &plan.File{Format: plan.XML, Shown: c.fill(place, "sample"), Record: settings.Get("record").Text(), Decimal: settings.Get("decimal").Text()}
	if store.Events.Shown != "" {
		store.Events.Path = c.absolute(store.Events.Shown)
	}
	for _, word := range kinds.Items(settings.Get("nulls")) {
		store.Events.Nulls = append(store.Events.Nulls, word.Text())
	}
	switch decimal := store.Events.Decimal; {
	case place.Failed():
		return
	case !store.Declared:
		place.Fail("columns", settings.Get("event"), "missing-setting", "an event store needs its columns", `Declare them as columns: {customer: {type: text, path: "@Customer"}}.`)
	case decimal != "" && decimal != "." && decimal != ",":
		place.Fail("decimal", settings.Get("decimal"), "bad-value", "decimal must be a point or a comma", `Write decimal: ",", with the quotes.`)
	}
	if _, err := event.NewReader(&plan.Store{Events: store.Events}); err != nil {
		place.Fail("record", settings.Get("record"), "bad-xpath", store.Events.Record+" is not an XPath", "Write a path such as //Order.")
	}
	for i, column := range store.Schema {
		if _, err := event.NewReader(&plan.Store{Schema: store.Schema[i : i+1], Formats: store.Formats[i : i+1]}); err != nil {
			place.Fail("columns", settings.Get("columns").Get(column.Name), "bad-xpath", err.Error(), `Write a path under the record, such as Points or "@Customer".`)
		}
	}
}

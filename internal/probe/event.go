package probe

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strings"

	"millrace/internal/edit"
	"millrace/internal/event"
	"millrace/internal/run/files/xmlfile"
	"millrace/model"
)

// mostSamples is how many sample events a guess looks at.
const mostSamples = 200

// EventOutline is what the samples of an event store offer to choose from.
type EventOutline struct {
	Types   []string
	Records []string        // the elements that could be its records
	Record  string          // the store's own, or else the likeliest
	Values  []xmlfile.Reach // of that record; the Outer ones are the rest of the event's
	Paths   []xmlfile.Reach // every value, from the root: for selectors and keys
}

// element is a part of an event as selectors see it.
type element struct {
	XMLName  xml.Name
	Attrs    []xml.Attr `xml:",any,attr"`
	Text     string     `xml:",chardata"`
	Children []element  `xml:",any"`
}

// ExploreEvents looks at the samples of an event store.
func ExploreEvents(s *model.Scenario, id string) (o EventOutline, err error) {
	settings := edit.Get(s, "stores", id)
	if settings.Get("sample").Text() == "" {
		return o, errors.New("choose a sample event first")
	}
	store := alone(s.Set(model.Value{}, "events"), id, settings.With("record", model.Value{}).With("columns", model.Map(model.Entry{Key: "any", Value: model.Text("text")}))).Plan.Store(id)
	if store == nil || store.Events == nil {
		return o, errors.New("correct the store's settings first")
	}
	samples, err := event.Samples(store.Events.Path)
	if err != nil {
		return o, err
	}
	if len(samples) == 0 {
		return o, fmt.Errorf("there is no event in %s", settings.Get("sample").Text())
	}
	roots := make([]element, min(len(samples), mostSamples))
	for i := range roots {
		if err := xml.Unmarshal([]byte(samples[i].XML()), &roots[i]); err != nil {
			return o, fmt.Errorf("%s: %w", samples[i].Origin, err)
		}
		if !slices.Contains(o.Types, samples[i].Type) {
			o.Types = append(o.Types, samples[i].Type)
		}
		o.Paths = roots[i].reaches(o.Paths, "/*/")
	}
	o.findRecords(roots, settings.Get("record").Text())
	return o, nil
}

// findRecords proposes the element that repeats most within an event, else the first that holds values, else the root.
func (o *EventOutline) findRecords(roots []element, chosen string) {
	found, best, most := map[string][]*element{}, "/*", 0
	for i := range roots {
		counts := map[string]int{}
		found["/*"] = append(found["/*"], &roots[i])
		roots[i].visit(func(e *element) {
			path := "//" + e.XMLName.Local
			if found[path] == nil {
				o.Records = append(o.Records, path)
			}
			found[path] = append(found[path], e)
			if counts[path]++; counts[path] > most {
				best, most = path, counts[path]
			}
		})
	}
	o.Records, o.Record = append(o.Records, "/*"), cmp.Or(chosen, best)
	records := found["//"+o.Record[strings.LastIndexByte(o.Record, '/')+1:]]
	if records == nil {
		records = found["/*"]
	}
	for _, record := range records {
		o.Values = record.reaches(o.Values, "")
	}
	if records[0] == &roots[0] {
		return
	}
	for _, reach := range o.Paths {
		if reach.Outer = true; !strings.Contains(reach.Path, "/"+records[0].XMLName.Local+"/") {
			o.Values = append(o.Values, reach)
		}
	}
}

// visit calls f for each element inside that holds more than a text.
func (e *element) visit(f func(*element)) {
	for i := range e.Children {
		if child := &e.Children[i]; len(child.Children) > 0 || len(child.Attrs) > 0 && strings.TrimSpace(child.Text) == "" {
			f(child)
			child.visit(f)
		}
	}
}

// reaches adds the values in an element to a list, with a prefix before their paths.
func (e *element) reaches(list []xmlfile.Reach, prefix string) []xmlfile.Reach {
	add := func(name, path, value string) {
		at := slices.IndexFunc(list, func(r xmlfile.Reach) bool { return r.Path == path })
		if at < 0 {
			at, list = len(list), append(list, xmlfile.Reach{Name: name, Path: path})
		}
		list[at].Examples = append(list[at].Examples, strings.TrimSpace(value))
	}
	for _, attr := range e.Attrs {
		if attr.Name.Space == "" && attr.Name.Local != "xmlns" {
			add(attr.Name.Local, prefix+"@"+attr.Name.Local, attr.Value)
		}
	}
	for _, child := range e.Children {
		name := child.XMLName.Local
		// A member of a JSON object is both an attribute and an element.
		twin := slices.ContainsFunc(e.Attrs, func(a xml.Attr) bool { return a.Name.Local == name && a.Value == child.Text })
		if !twin && len(child.Children) == 0 && (len(child.Attrs) == 0 || strings.TrimSpace(child.Text) != "") {
			add(name, prefix+name, child.Text)
		}
		list = child.reaches(list, prefix+name+"/")
	}
	return list
}

// Adopt gives an event store the record and the columns of its samples, keeping its corrections.
func (o EventOutline) Adopt(s *model.Scenario, id string) *model.Scenario {
	var columns []model.Entry
	for _, reach := range o.Values {
		if !reach.Outer {
			columns = append(columns, model.Entry{Key: edit.FreeName(reach.Name, columns), Value: PathColumn(reach)})
		}
	}
	return edit.AdoptColumns(s.Set(model.Text(o.Record), "stores", id, "record"), id, columns)
}

package files

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"millrace/internal/run/files/cell"
	"millrace/internal/run/files/table"
)

// surveyed is the number of records after which a survey stops, unless something in them is still in doubt.
const surveyed = 2048

// prepare checks that the file has the store's columns and finds out how it spells them. It looks at all of them, so that
// a value never depends on which were asked for, but only refuses a doubt in the chosen ones.
func (p *part) prepare(chosen []int) (estimate int64, err error) {
	declared := p.Request
	reader, err := p.format.Open(declared)
	if err != nil {
		return 0, err
	}
	defer reader.Close()
	estimate = reader.Estimate()
	survey, whole, err := surveyFile(reader, declared.Columns, true)
	if err != nil {
		return 0, err
	}
	thorough := sync.OnceValue(func() *cell.Survey { return p.surveyAll(declared) })
	p.Columns = slices.Clone(declared.Columns)
	for i := range p.Columns {
		column := &p.Columns[i]
		// XML has no way to write an attribute that is always NULL.
		if survey.Lacks(i) && (!p.Target || !strings.Contains(column.Path, "@")) {
			return 0, p.lost(column)
		}
		if column.Spelling, err = survey.Spelling(i, whole); err != nil && slices.Contains(chosen, i) {
			return 0, err
		}
		if !whole {
			column.Settle = sync.OnceValue(func() (spelling cell.Spelling) {
				if all := thorough(); all != nil {
					spelling, _ = all.Spelling(i, true) // the doubt is then the record's error
				}
				return spelling
			})
		}
	}
	return estimate, nil
}

// surveyAll returns nil for a file that cannot be read to its end; the reading proper reports that.
func (p *part) surveyAll(request table.Request) *cell.Survey {
	reader, err := p.format.Open(request)
	if err != nil {
		return nil
	}
	defer reader.Close()
	survey, _, err := surveyFile(reader, request.Columns, false)
	if err != nil {
		return nil
	}
	return survey
}

func surveyFile(reader table.Reader, columns []cell.Column, stopWhenSettled bool) (survey *cell.Survey, whole bool, err error) {
	survey = cell.NewSurvey(columns, reader.Habit())
	records := 0
	whole, err = table.Each(reader, len(columns), func(record *table.Record) bool {
		if record.Error == "" {
			survey.See(record.Cells, record.Line)
		}
		if records++; !stopWhenSettled || records%surveyed != 0 {
			return true
		}
		for i := range columns {
			if survey.Unsettled(i) {
				return true
			}
		}
		return false
	})
	return survey, whole, err
}

func (p *part) lost(column *cell.Column) error {
	if column.Path != "" {
		return fmt.Errorf("no record has anything at %s, the path of column %s. Correct the file or the path", column.Path, column.Name)
	}
	names, _ := p.format.Names(table.Request{File: p.File, Path: p.Path}) // they only serve as a hint
	return table.Lost(column.Name, names)
}

package files

import (
	"slices"

	"millrace/internal/plan"
	"millrace/internal/run/files/cell"
	"millrace/internal/run/files/table"
)

// judgedCells is how much of a store its types are guessed from. A later value that does not fit is a bad record.
const judgedCells = 4_000_000

// Describe finds the columns of a file and guesses their types. It returns nil, nil when the file does not exist.
// Of several files the first gives the names, and all give the types.
func Describe(file *plan.File) (plan.Schema, error) {
	paths, err := Expand(file)
	if err != nil || isAbsent(paths[0]) {
		return nil, err
	}
	first, err := newPart(file, paths[0], nil)
	if err != nil {
		return nil, err
	}
	names, err := first.format.Names(first.Request)
	if err != nil {
		return nil, first.explain("read", err)
	}
	columns := make([]cell.Column, len(names))
	for i, name := range names {
		columns[i] = newColumn(file, name)
	}
	var guesses []*cell.Guesser
	budget := judgedCells
	for _, path := range paths {
		p, _ := newPart(file, path, slices.Clone(columns))
		guesser, err := p.guess(&budget)
		if err != nil {
			return nil, p.explain("read", err)
		}
		if guesses = append(guesses, guesser); budget <= 0 {
			break
		}
	}
	schema := make(plan.Schema, len(names))
	for i, t := range cell.CommonTypes(guesses) {
		schema[i] = plan.Column{Name: names[i], Type: t}
	}
	return schema, nil
}

func (p *part) guess(budget *int) (*cell.Guesser, error) {
	reader, err := p.format.Open(p.Request)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	guesser := cell.NewGuesser(p.Columns, reader.Habit())
	_, err = table.Each(reader, len(p.Columns), func(record *table.Record) bool {
		if record.Error == "" {
			guesser.See(record.Cells)
		}
		*budget -= len(p.Columns)
		return *budget > 0
	})
	return guesser, err
}

package db

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// sampleRows is how many rows are tried against a declared type that the database does not enforce.
const sampleRows = 20_000

// Describe returns the columns of a store's table or query, or nil when the table or its SQLite file is missing.
// Where the database does not declare a column's type, all its values are read to find one that holds them.
func Describe(ctx context.Context, store *plan.Store) (plan.Schema, error) {
	s, err := locate(ctx, store)
	if isMissing(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	schema, err := s.learn()
	return schema, errors.Join(s.failure(err), s.Close())
}

func (s *source) learn() (schema plan.Schema, err error) {
	if s.store.Query != "" {
		if s.found, err = s.describe(s.ctx, s.store.Query); err != nil {
			return nil, err
		}
	}
	var doubtful []int
	var surveys []survey
	readAll := false
	for i, c := range s.found {
		if schema.Index(c.name) >= 0 {
			return nil, ambiguous(placeOf(s.store), c.name)
		}
		if c.flag {
			c.of = expr.BoolType
		}
		schema = append(schema, plan.Column{Name: c.name, Type: c.of})
		if c.isOpen() || c.loose || c.flag {
			doubtful, surveys = append(doubtful, i), append(surveys, survey{column: c})
			readAll = readAll || c.isOpen()
		}
	}
	if doubtful == nil {
		return schema, nil
	}
	if err := s.start(doubtful); err != nil {
		return nil, err
	}
	for readAll || s.read < sampleRows {
		b, err := s.nextBlock()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		for first := 0; first < len(b.cells); first += b.width {
			for i, position := range b.positions {
				surveys[i].see(b.textAt(first+position), b.cells[first+position].class)
			}
		}
	}
	for i, position := range doubtful {
		schema[position].Type = surveys[i].verdict()
	}
	return schema, nil
}

// survey finds a type that holds every value of a column.
type survey struct {
	column
	seen, misfit                    bool
	notTimestamp, notNumber, notInt bool
	hasFloats, hasLongInts          bool
	wholeDigits, places             int
}

func (s *survey) see(text string, c class) {
	if c == null {
		return
	}
	s.seen = true
	if !s.isOpen() && !s.misfit {
		s.misfit = parse(text, s.of).IsNull()
	}
	if s.of.Kind == expr.Date && !s.notTimestamp {
		s.notTimestamp = parse(text, expr.TimestampType).IsNull()
	}
	if s.notNumber = s.notNumber || !isNumeral(text) || c == written && s.of.Kind == expr.Untyped; s.notNumber {
		return
	}
	whole, fraction, _ := strings.Cut(text, ".")
	s.wholeDigits, s.places = max(s.wholeDigits, len(strings.TrimLeft(whole, "-0"))), max(s.places, len(fraction))
	_, err := strconv.ParseInt(text, 10, 64)
	s.notInt = s.notInt || err != nil || c == floating
	s.hasFloats = s.hasFloats || c == floating
	s.hasLongInts = s.hasLongInts || c != floating && len(text) > floatDigits
}

func (s *survey) verdict() expr.Type {
	const placesOfEmpty = 9
	isDecimal, fitsDecimal := s.of.Kind == expr.Decimal, s.wholeDigits+s.places <= expr.MaxPrecision
	switch {
	case !s.isOpen() && !s.misfit:
		return s.of
	case s.of.Kind == expr.Date && !s.notTimestamp:
		return expr.TimestampType
	case !s.seen && isDecimal:
		return expr.DecimalType(expr.MaxPrecision, placesOfEmpty)
	case !s.seen || s.notNumber:
		return expr.TextType
	case !isDecimal && !s.notInt:
		return expr.IntType
	case s.hasFloats && !s.hasLongInts && (!isDecimal || !fitsDecimal):
		return expr.FloatType
	case fitsDecimal:
		return expr.DecimalType(expr.MaxPrecision, s.places)
	}
	return expr.TextType
}

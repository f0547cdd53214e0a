package eval

import (
	"context"
	"slices"

	"millrace/internal/plan"
	"millrace/internal/watermark"
)

// reading is a watermarked scan of a process that has committed, and the stores that it saw.
// The mark that it left is worked out only if the task runs again.
type reading struct {
	scan *plan.Scan
	saw  *Stores
}

// Scan returns the records that a scan gives: no more than limit, unless that is 0.
func (s *Stores) Scan(ctx context.Context, scan *plan.Scan, limit int) ([]plan.Record, error) {
	if scan.Mark == nil || scan.Mark.Keeper == nil {
		return s.ReadFirst(ctx, scan.Store, scan.Columns, limit)
	}
	records, _, err := s.sift(ctx, scan)
	if limit > 0 && limit < len(records) {
		records = records[:limit]
	}
	return records, err
}

func (s *Stores) sift(ctx context.Context, scan *plan.Scan) ([]plan.Record, *watermark.Sieve, error) {
	sieve, err := s.sieve(ctx, scan)
	if err != nil {
		return nil, nil, err
	}
	records, err := s.Read(ctx, sieve.Source(), scan.Columns)
	return sieve.Sift(records), sieve, err
}

func (s *Stores) sieve(ctx context.Context, scan *plan.Scan) (*watermark.Sieve, error) {
	w := scan.Mark
	for i := len(s.readings) - 1; i >= 0; i-- {
		earlier := s.readings[i]
		if was := earlier.scan.Mark; was.Task == w.Task && was.Round == w.Round && was.Keeper.SameData(w.Keeper) {
			_, sieve, err := earlier.saw.sift(ctx, earlier.scan)
			if err != nil {
				return nil, err
			}
			next, _ := sieve.Next()
			return watermark.NewSieve(scan, watermark.Marks{next})
		}
	}
	w, marks, err := watermark.Locate(w, func(keeper *plan.Store) (watermark.Marks, error) {
		records, err := s.world.Read(ctx, keeper, watermark.Columns)
		if err != nil {
			return nil, err
		}
		return watermark.Decode(keeper, records)
	})
	if err != nil {
		return nil, err
	}
	if len(marks) == 0 && slices.ContainsFunc(s.readings, func(r reading) bool { return r.scan.Mark.Keeper.SameData(w.Keeper) }) {
		return watermark.NewSieve(scan, nil) // a run would have left marks there by now
	}
	sieve, _, _, err := watermark.Open(scan, w, marks, func(target *plan.Store) (bool, error) {
		records, err := s.ReadFirst(ctx, target, allColumns(target)[:min(1, len(target.Schema))], 1)
		return len(records) > 0, err
	})
	return sieve, err
}

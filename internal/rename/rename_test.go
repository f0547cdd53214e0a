package rename

import (
	"context"
	"errors"
	"testing"

	"millrace/internal/compile"
	"millrace/model"
)

// fading is a context that is cancelled once it has been asked so many times.
type fading struct {
	context.Context
	left int
}

func (f *fading) Err() error {
	if f.left--; f.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestARenameCanBeCancelledAtAnyMoment(t *testing.T) {
	scenario := model.Parse("s.etl.yaml", []byte(`millrace: 1
stores:
  a: {columns: {n: int}, rows: [[1]]}
  b: {file: b.csv}
processes:
  p:
    tasks:
      read: {kind: input, store: a}
      some: {kind: filter, from: read, where: n > 0}
      twice: {kind: derive, from: some, set: {m: n * 2}}
      write: {kind: output, from: twice, store: b}
`))
	for moments := 0; ; moments++ {
		result, err := Column(&fading{t.Context(), moments}, scenario, compile.Options{}, "twice", "n", "k")
		if errors.Is(err, context.Canceled) {
			continue
		}
		if err != nil || result.Names() != "a, some and twice" {
			t.Fatalf("after %d moments: changed %q, error %v", moments, result.Changed, err)
		}
		return
	}
}

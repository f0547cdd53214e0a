package experiment

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/words"
)

// digest stands for a bag of rows, whatever the order of the rows and of the columns.
type digest struct {
	columns string
	rows    int64
	sum     uint64
}

var digestSeed = maphash.MakeSeed()

func digestOf(ctx context.Context, store *plan.Store) (digest, error) {
	name := func(at int) string { return strings.ToLower(store.Schema[at].Name) }
	order := store.Schema.Visible()
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(name(a), name(b)) })
	var names []string
	for _, at := range order {
		names = append(names, name(at))
	}
	d := digest{columns: strings.Join(names, ", ")}
	var row []byte
	err := run.World{}.Each(ctx, store, func(record *plan.Record) bool {
		row = append(row[:0], record.Raw...)
		for _, at := range order {
			row = appendCell(row, record.Values[at])
		}
		d.rows, d.sum = d.rows+1, d.sum+maphash.Bytes(digestSeed, row)
		return true
	})
	if err != nil {
		return d, fmt.Errorf("cannot read %s back: %w", store.ID, err)
	}
	return d, nil
}

// appendCell spells a decimal without its trailing zeros, and a float to 12 digits, since a sum's last digits
// depend on the order of adding. The length that follows keeps cells apart.
func appendCell(row []byte, v expr.Value) []byte {
	start := len(row)
	switch {
	case v.IsNull():
		return append(row, 0xff)
	case v.Kind() == expr.Float:
		row = strconv.AppendFloat(row, v.Float(), 'g', 12, 64)
	case v.Kind() == expr.Decimal && v.Scale() > 0:
		row = bytes.TrimSuffix(bytes.TrimRight(v.Append(row), "0"), []byte("."))
	default:
		row = v.Append(row)
	}
	length := len(row) - start
	return append(strconv.AppendInt(append(row, 0xfe), int64(length), 10), 0xfe)
}

// differenceFrom words how a bag differs from the expected one, or is "".
func (d digest) differenceFrom(expected digest) string {
	switch {
	case d.columns != expected.columns:
		return "the columns " + d.columns + ", not " + expected.columns
	case d.rows != expected.rows:
		return words.Count(d.rows, "row") + ", not " + words.Number(expected.rows)
	case d.sum != expected.sum:
		return "as many rows, but with other values"
	}
	return ""
}

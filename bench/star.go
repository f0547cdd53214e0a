package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

// The sizes of the dimensions.
const (
	customers = 100_000
	products  = 10_000
	shops     = 500
	days      = 1461
)

// writeStar generates sales.csv and its four dimensions, the same on every run.
func writeStar(dir string, rows int) error {
	dates := make([]string, days)
	for i := range dates {
		dates[i] = time.Date(2021, 1, 1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	}
	statuses := []string{"shipped", "shipped", "shipped", "shipped", "shipped", "shipped", "delivered", "delivered", "returned", "cancelled"}
	random := rand.New(rand.NewPCG(1, 2))
	return errors.Join(
		writeCSV(dir, "sales", "id,day,customer,product,shop,quantity,price,status", rows, func(i int) string {
			return fmt.Sprintf("%d,%s,C%07d,%d,%d,%d,%d.%02d,%s", i+1, dates[random.IntN(days)], random.IntN(customers), random.IntN(products),
				random.IntN(shops), 1+random.IntN(20), random.IntN(500), random.IntN(100), statuses[random.IntN(len(statuses))])
		}),
		writeCSV(dir, "customers", "code,sk,segment", customers, func(i int) string { return fmt.Sprintf("C%07d,%d,segment %d", i, i+1, i%7) }),
		writeCSV(dir, "products", "code,sk,category", products, func(i int) string { return fmt.Sprintf("%d,%d,product category %d", i, i+1, i%40) }),
		writeCSV(dir, "shops", "code,sk,region", shops, func(i int) string { return fmt.Sprintf("%d,%d,region %d", i, i+1, i%12) }),
		writeCSV(dir, "days", "code,sk,year", days, func(i int) string { return fmt.Sprintf("%s,%d,%s", dates[i], i+1, dates[i][:4]) }),
	)
}

func writeCSV(dir, name, header string, rows int, line func(i int) string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	file, err := os.Create(filepath.Join(dir, name+".csv"))
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	_, _ = out.WriteString(header + "\n") // Flush reports the first error
	for i := range rows {
		_, _ = out.WriteString(line(i) + "\n")
	}
	return errors.Join(out.Flush(), file.Close())
}

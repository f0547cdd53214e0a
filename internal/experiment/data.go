package experiment

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"millrace/internal/atomicfile"
)

// The paper's smallest data is 290 rows in 65 KB.
const (
	baseRows  = 290
	rowBytes  = 224
	cityCount = 90
)

// All ids are equally long, and so are all rows.
const firstID, idDigits = 100_000_001, 9

const (
	orderColumns = `id: int, customer: text, city: text, ordered: date, quantity: int, price: "decimal(10,2)", address: text, remark: text`
	cityColumns  = "city: text, state: text"
)

func madeUpWords(random *rand.Rand, count int) []string {
	const consonants, vowels = "bdfghklmnprstv", "aeiou"
	all := make([]string, count)
	for i := range all {
		for range 2 + random.IntN(3) {
			all[i] += string([]byte{consonants[random.IntN(len(consonants))], vowels[random.IntN(len(vowels))]})
		}
	}
	return all
}

// writeData writes the orders and the cities of one size as CSV. One seed always gives the same rows.
// As in the paper, the larger sizes multiply the smallest; each copy has an id of its own.
func writeData(ctx context.Context, dir string, size int, seed uint64) error {
	random := rand.New(rand.NewPCG(seed, 0))
	vocabulary, cities, list := madeUpWords(random, 2000), madeUpWords(random, cityCount), "city,state\n"
	word := func() string { return vocabulary[random.IntN(len(vocabulary))] }
	for i := range cities {
		cities[i] = fmt.Sprint(cities[i], " ", i+1)
		list += cities[i] + "," + strings.ToUpper(word()[:2]) + "\n"
	}
	dir = filepath.Join(dir, "data")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return atomicfile.Explain("write", dir, err)
	}
	if err := atomicfile.Write(filepath.Join(dir, "cities.csv"), []byte(list)); err != nil {
		return err
	}
	path := ordersPath(filepath.Dir(dir), size)
	file, err := os.Create(path)
	if err != nil {
		return atomicfile.Explain("write", path, err)
	}
	orders, firstDay := make([][]byte, baseRows), time.Date(2015, 1, 1, 0, 0, 0, 0, time.UTC)
	for i := range orders {
		line := fmt.Appendf(nil, ",%s %s,%s,%s,%d,%d.%02d,%d %s street,", word(), word(), cities[random.IntN(cityCount)],
			firstDay.AddDate(0, 0, random.IntN(3650)).Format(time.DateOnly), 1+random.IntN(100), random.IntN(1000), random.IntN(100), 1+random.IntN(200), word())
		for len(line) < rowBytes {
			line = append(append(line, word()...), ' ')
		}
		orders[i] = append(line[:rowBytes-idDigits-2], ".\n"...)
	}
	out := bufio.NewWriter(file)
	_, err = out.WriteString("id,customer,city,ordered,quantity,price,address,remark\n")
	for i := 0; i < size*baseRows && err == nil && ctx.Err() == nil; i++ {
		_, err = fmt.Fprintf(out, "%d%s", firstID+i, orders[i%baseRows])
	}
	if err = errors.Join(err, out.Flush(), file.Close()); err != nil {
		return atomicfile.Explain("write", path, err)
	}
	return ctx.Err()
}

func ordersPath(dir string, size int) string {
	return filepath.Join(dir, "data", fmt.Sprintf("orders-%d.csv", size))
}

// loadText is the scenario that puts the CSV files where the graphs read them.
func loadText(at site) string {
	return fmt.Sprintf(`millrace: 1
name: Load the experiment's data
%[1]sstores:
  orders_file: {file: data/orders-%[2]d.csv, columns: {%[3]s}}
  cities_file: {file: data/cities.csv, columns: {%[4]s}}
  orders: {%[5]s, columns: {%[3]s}}
  cities: {%[6]s, columns: {%[4]s}}
processes:
  load:
    tasks:
      read_orders: {kind: input, store: orders_file}
      write_orders: {kind: output, from: read_orders, store: orders, mode: replace}
      read_cities: {kind: input, store: cities_file}
      write_cities: {kind: output, from: read_cities, store: cities, mode: replace}
`, at.connections(), at.size, orderColumns, cityColumns, at.source("orders"), at.source("cities"))
}

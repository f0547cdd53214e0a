package files

import (
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"millrace/internal/plan"
)

// Files with a few bytes changed give an error that names the file, or valid text. Whatever Describe accepts, Open finds.
func TestDamagedFiles(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	const alphabet = "\"\",,;\n\r\t <>/={}[]:.-e019\\&\x00\xff"
	for name, sample := range map[string]string{
		"in.csv":   "Title\na,b,c\n1.5,\"x\ny\",25/03/2024\n\"1,234.5\",z,1 Jan 2024 10:00 PM\n",
		"in.json":  `{"list": [{"a": 1.5, "b": {"c": ["x\n"]}}, {"a": 2e3, "b": null}]}`,
		"in.jsonl": "{\"a\": 1.5, \"b\": {\"c\": \"2024-04-03\"}}\n{\"a\": 2}\n",
		"in.xml":   `<l xmlns:g="u"><r a="1.5"><g:b>x</g:b></r><r a="2"><b><c/></b></r></l>`,
	} {
		file := saved(t, name, "")
		for range 300 {
			content := []byte(sample)
			for range 1 + random.IntN(3) {
				at := random.IntN(len(content))
				content = slices.Replace(content, at, at+random.IntN(2), []byte{alphabet[random.IntN(len(alphabet))]}[:random.IntN(2)]...)
			}
			check(t, os.WriteFile(file.Path, content, 0o600))
			if _, err := records(declare(file, "a:float b:text")); err != nil {
				wantError(t, err, name)
			}
			schema, err := Describe(file)
			if err != nil {
				wantError(t, err, name)
				continue
			}
			got, err := records(&plan.Store{File: file, Schema: schema})
			all := strings.Join(got, "\n")
			if err != nil || !utf8.ValidString(all) || strings.Contains(all, " is not a ") && !strings.Contains(all, "JSON object") {
				t.Errorf("%q as %v gives %q, %v", content, schema, got, err)
			}
		}
	}
}

// A database calls back on threads of its own.
func TestReadingMovesBetweenThreads(t *testing.T) {
	source := must(Open(declare(saved(t, "in.json", "["+strings.Repeat(`{"a": 1},`, 5000)+"{}]"), "a:int"), []int{0}))
	for range 3 {
		done := make(chan error)
		go func() {
			runtime.LockOSThread()
			_, err := source.Next()
			done <- err
		}()
		check(t, <-done)
	}
	check(t, source.Close())
}

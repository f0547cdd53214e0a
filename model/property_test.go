package model

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestMain fixes the seed, which -rapid.seed can still change.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

const everyStyle = `# heading
millrace: 1   # version
name: 'It''s "all" here'

params: { since: "1997-01-01", none: , é: ü }
stores:
  # about a
  a: &a
    file: data/a.csv
    columns: &columns {
      id: int,   # the key
      price: "decimal(10,2)",
    }
  b:
    <<: *a
    rows:
    - [1, ~]
    -   [2, 'x']  # second
    -
    - - nested
      - deep: 1
        deeper: !!str 2

  c: {columns: *columns, "key":[id], pairs: [a: b]}
processes:
    p:
        note: a plain text
          over two lines
        sql: |+  # kept
            SELECT 1
              # no comment

        why: >-
            folded
            text
        # trailing
        empty:
layout: {}
# the end
`

var awkward = []string{
	"", " ", "a", "b", "null", "~", "0123", "-1", "-", "- ", "---", "...", ": ", ":", " #", "#", ",", "[", "}", "?", "'", `"`, `\`,
	"\n", "\n\n", "\r", "\t", "*a", "&a", "!", "|", ">", "%", "<<", "é", "日本", "\x00", "\u0085", "\u00a0", "\u2028", "\uFEFF", "😀",
	"f(1", "2)", strings.Repeat("long words ", 12),
}

func awkwardText(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(awkward), 1, 4).Draw(t, "text"), "")
}

func randomValue(t *rapid.T, depth int) Value {
	shape := rapid.IntRange(0, 5).Draw(t, "shape")
	if shape == 3 {
		return NullValue()
	}
	if shape < 3 || depth == 0 {
		return Text(awkwardText(t))
	}
	var items []Value
	var entries []Entry
	for range rapid.IntRange(0, 3).Draw(t, "size") {
		items = append(items, randomValue(t, depth-1))
		entries = append(entries, Entry{Key: awkwardText(t), Value: items[len(items)-1]})
	}
	if shape == 4 {
		return List(items...)
	}
	return Map(entries...)
}

// randomEdit changes, adds, removes, renames or moves one thing somewhere in v.
func randomEdit(t *rapid.T, v Value) Value {
	entries := v.Entries()
	for _, item := range v.Items() {
		entries = append(entries, Entry{Value: item})
	}
	if len(entries) == 0 {
		return randomValue(t, 2)
	}
	position := rapid.IntRange(0, len(entries)-1)
	i := position.Draw(t, "at")
	switch rapid.IntRange(0, 12).Draw(t, "edit") {
	case 8:
		entries[i].Value = randomValue(t, 2)
	case 9:
		entries = slices.Delete(entries, i, i+1)
	case 10:
		entries = slices.Insert(entries, i+rapid.IntRange(0, 1).Draw(t, "after"), Entry{Key: awkwardText(t), Value: randomValue(t, 2)})
	case 11:
		entries[i].Key = awkwardText(t)
	case 12:
		j := position.Draw(t, "with")
		entries[i], entries[j] = entries[j], entries[i]
	default:
		entries[i].Value = randomEdit(t, entries[i].Value)
	}
	if v.Shape() == Mapping {
		return Map(entries...)
	}
	var items []Value
	for _, e := range entries {
		items = append(items, e.Value)
	}
	return List(items...)
}

// editAndReload makes a few edits, and checks that the text reads back as the edited tree.
func editAndReload(t *rapid.T, s *Scenario) (*Scenario, string) {
	for range rapid.IntRange(1, 3).Draw(t, "edits") {
		s = s.Set(randomEdit(t, s.Root()))
	}
	text, err := s.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	reloaded := Parse("", text)
	if !reloaded.Root().Equal(s.Root()) {
		t.Fatalf("%s\nreads back as %s", text, flow(reloaded.Root(), false))
	}
	return reloaded, string(text)
}

func TestRandomEditsAreSplicedIn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		newline := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")
		s := Parse("", []byte(strings.ReplaceAll(everyStyle, "\n", newline)))
		for range 3 {
			var text string
			s, text = editAndReload(t, s)
			if !strings.HasPrefix(text, "# heading") || strings.Contains(text, setAsideHeading) || strings.Count(text, "\n") != strings.Count(text, newline) {
				t.Fatalf("the text was not kept:\n%s", text)
			}
			for _, p := range s.origin.problems {
				if p.Severity == Error {
					t.Fatalf("%+v in\n%s", p, text)
				}
			}
		}
	})
}

func TestDamagedFilesOpenAndSaveWithoutLoss(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		damaged := everyStyle
		for range rapid.IntRange(1, 3).Draw(t, "damages") {
			at := rapid.IntRange(0, 1<<20).Draw(t, "at") * 7919 % len(damaged)
			cut := min(at+rapid.IntRange(0, 3).Draw(t, "cut"), len(damaged))
			damaged = damaged[:at] + rapid.SampledFrom(awkward).Draw(t, "damage") + damaged[cut:]
		}
		s := Parse("", []byte(damaged))
		reloaded, _ := editAndReload(t, s)
		text := reloaded.origin.text // decoded like the first, since damage can split a character and leave the file not UTF-8
		all := splitLines(s.origin.text)
		for _, fault := range s.origin.faults {
			for i := fault.first; i < fault.next; i++ {
				if line := all.line(i); !strings.Contains(text, line) && !strings.Contains(text, doubleQuoted(line)) {
					t.Fatalf("lost %q from\n%s\nin\n%s", line, damaged, text)
				}
			}
		}
	})
}

func TestAnyTextOpensAndSaves(t *testing.T) {
	pieces := append([]string{
		"a: ", "b:", "\n", "\n  ", "\n  c: ", "\n- ", "{", "]", ", ", "&a ", "!!str ", "? ", "<<: ", "|\n  x", ">+\n", "\xff",
	}, awkward...)
	rapid.Check(t, func(t *rapid.T) {
		start := rapid.SampledFrom([]string{"", "k: ", "k:\n  l: ", "k: {l: ", "k: [", "{k: "}).Draw(t, "start")
		middle := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12).Draw(t, "text"), "")
		end := rapid.SampledFrom([]string{"", "\n", "}\n", "]\n", "\nz: 1\n"}).Draw(t, "end")
		editAndReload(t, Parse("", []byte(start+middle+end)))
	})
}

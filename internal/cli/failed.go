package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"millrace/internal/events"
	"millrace/internal/words"
	"millrace/model"
)

func failedCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "failed FILE [NUMBER...]", Short: "List, show, retry or discard failed events", Args: takes(1, 1<<20),
		Long:    "List the events that failed, or show one with its text. This works whether or not the scenario is being served.\nA retry runs again only the ETLets that failed.",
		Example: "  millrace failed orders.etl.yaml\n  millrace failed orders.etl.yaml 3\n  millrace failed orders.etl.yaml 3 4 --retry\n  millrace failed orders.etl.yaml 3 --retry --with mended.xml\n  millrace failed orders.etl.yaml --all --discard",
	}
	f := addFlags(command, "text", "json")
	retry := command.Flags().Bool("retry", false, "try the events again")
	discard := command.Flags().Bool("discard", false, "forget the events")
	with := command.Flags().String("with", "", "retry one event with the corrected text in `FILE`; - is standard input")
	all := command.Flags().Bool("all", false, "every failed event")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if _, err := model.Open(args[0]); err != nil {
			return err
		}
		numbers := make([]int64, len(args)-1)
		for i, arg := range args[1:] {
			var err error
			if numbers[i], err = strconv.ParseInt(strings.TrimPrefix(arg, "#"), 10, 64); err != nil {
				return fmt.Errorf("%s is not the number of a failed event; millrace failed %s lists them", arg, args[0])
			}
		}
		state := events.StateOf(args[0])
		switch {
		case *retry && *discard:
			return errors.New("give --retry or --discard, and not both")
		case *with != "" && (!*retry || *all || len(numbers) != 1):
			return errors.New("--with needs --retry and the number of one event")
		case *with != "":
			return f.retried(state, args[0])(1, correct(state, numbers[0], *with))
		case (*retry || *discard) && *all == (len(numbers) > 0):
			return errors.New("give either the numbers of the events or --all")
		case *retry && *all:
			return f.retried(state, args[0])(state.RetryAll())
		case *retry:
			return f.retried(state, args[0])(state.Retry(numbers...))
		case *discard && *all:
			return f.discarded(state.DiscardAll())
		case *discard:
			return f.discarded(state.Discard(numbers...))
		case len(numbers) > 1:
			return errors.New("give one number to show, or add --retry or --discard")
		case len(numbers) == 1:
			return f.showFailed(state, numbers[0])
		}
		return f.listFailed(state, *all)
	}
	return command
}

func correct(state *events.State, number int64, path string) error {
	e, err := readEvent(path)
	if err != nil {
		return err
	}
	if err := state.Correct(number, e.Raw); err != nil {
		return fmt.Errorf("nothing was retried: %w", err)
	}
	return nil
}

func (f *flags) retried(state *events.State, path string) func(int64, error) error {
	return func(count int64, err error) error {
		if err != nil {
			return err
		}
		return f.emitCount("retried", count, words.Count(count, "event")+" will be tried again "+whenServed(state, path))
	}
}

func (f *flags) discarded(count int64, err error) error {
	if err != nil {
		return err
	}
	return f.emitCount("discarded", count, "Discarded "+words.Count(count, "event")+".")
}

func (f *flags) emitCount(key string, count int64, sentence string) error {
	if f.format == "json" {
		return emitJSON(f, map[string]int64{key: count})
	}
	return f.emit(func(w io.Writer) error { say(w, "%s\n", sentence); return nil })
}

func whenServed(state *events.State, path string) string {
	if holder := state.Holder(); holder != "" {
		return "now: the scenario is being served by " + printable(holder) + "."
	}
	return "at the next start: millrace serve " + path + " --drain"
}

type failedJSON struct {
	Number   int64     `json:"number"`
	Event    string    `json:"event"`
	Type     string    `json:"type"`
	Adapter  string    `json:"adapter"`
	Origin   string    `json:"origin"`
	ETLet    string    `json:"etlet"`
	Reason   string    `json:"reason"`
	At       time.Time `json:"at"`
	Attempts int       `json:"attempts"`
	Retrying bool      `json:"retrying"`
	Text     string    `json:"text,omitempty"`
}

func jsonOfFailed(e events.Failed) failedJSON {
	return failedJSON{e.Number, e.EventID, e.Type, e.Adapter, e.Origin, e.ETLet, e.Reason, e.At.UTC(), e.Attempts, e.Retrying, string(e.Raw)}
}

func (f *flags) listFailed(state *events.State, all bool) error {
	limit := 50
	if all || f.format == "json" {
		limit = -1
	}
	list, total, err := state.Failures(limit)
	if err != nil {
		return err
	}
	slices.Reverse(list)
	if f.format == "json" {
		result := []failedJSON{}
		for _, e := range list {
			result = append(result, jsonOfFailed(e))
		}
		return emitJSON(f, map[string][]failedJSON{"failed": result})
	}
	return f.emit(func(w io.Writer) error {
		if len(list) == 0 {
			say(w, "There are no failed events.\n")
			return nil
		}
		lines := [][]string{{"#", "when", "event", "reason"}}
		for _, e := range list {
			reason := words.Clip(reasonOf(e), 120)
			if e.Retrying {
				reason = "(to be retried) " + reason
			}
			lines = append(lines, []string{strconv.FormatInt(e.Number, 10), e.At.Format(time.DateTime), nameOfFailed(e), reason})
		}
		writeGrid(w, lines, 1, []bool{true, false, false, false})
		if total > int64(len(list)) {
			say(w, "The latest %d of %s; --all lists them all.\n", len(list), words.Number(total))
		}
		return nil
	})
}

func (f *flags) showFailed(state *events.State, number int64) error {
	e, err := state.Failure(number)
	if err != nil {
		return err
	}
	if f.format == "json" {
		return emitJSON(f, jsonOfFailed(e))
	}
	return f.emit(func(w io.Writer) error {
		say(w, "%s failed at %s, after %s:\n%s\n\n", printable(nameOfFailed(e)), e.At.Format(time.DateTime), words.Count(e.Attempts, "attempt"), printable(reasonOf(e)))
		for line := range strings.Lines(string(e.Raw)) {
			say(w, "%s\n", printable(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")))
		}
		return nil
	})
}

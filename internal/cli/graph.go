package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"millrace/internal/archgraph"
	"millrace/internal/draw"
	"millrace/internal/export"
	"millrace/internal/ldl"
	"millrace/internal/views/architecture"
	"millrace/internal/words"
)

func graphCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "graph FILE", Short: "Show the Architecture Graph of a design", Args: takes(1, 1),
		Long: "List or draw the Architecture Graph of a design, at one of its three levels.",
		Example: `  millrace graph sales.etl.yaml
  millrace graph sales.etl.yaml --level attribute --process load_sales -o sales.svg`,
	}
	f := addFlags(command, "text", "json", "svg", "png")
	levelName := command.Flags().String("level", archgraph.ActivityLevel.String(), words.List(archgraph.LevelNames, "or"))
	process := command.Flags().String("process", "", "show only the process with this `ID`, and its stores")
	command.RunE = func(command *cobra.Command, args []string) error {
		level := slices.Index(archgraph.LevelNames, *levelName)
		if level < 0 {
			return fmt.Errorf("there is no level %s. %s", *levelName, words.Suggest(*levelName, archgraph.LevelNames))
		}
		if f.format == "png" && f.output == "" && term.IsTerminal(int(os.Stdout.Fd())) {
			return errors.New("a terminal cannot show a PNG picture: name a file with -o")
		}
		d, err := f.loadEither(command.Context(), args[0])
		if err != nil {
			return err
		}
		program, err := narrow(d.rules(), *process)
		if err != nil {
			return err
		}
		graph := archgraph.Build(program).At(archgraph.Level(level))
		if f.format == "json" {
			return emitJSON(f, graph)
		}
		return f.emit(func(w io.Writer) error { return writeGraph(command.Context(), w, graph, f.format) })
	}
	return command
}

// narrow returns the part of a program that a process runs, or all of it when none is named.
func narrow(program *ldl.Program, process string) (*ldl.Program, error) {
	if process == "" {
		return program, nil
	}
	var ids []string
	for _, p := range program.Processes {
		ids = append(ids, p.ID)
	}
	if !slices.Contains(ids, process) {
		return nil, fmt.Errorf("there is no process %s. %s", process, words.Suggest(process, ids))
	}
	return program.Only(process), nil
}

func writeGraph(ctx context.Context, w io.Writer, graph *archgraph.Graph, format string) error {
	if format == "text" {
		for _, line := range graph.Describe() {
			say(w, "%s\n", printable(line))
		}
		return nil
	}
	picture, err := architecture.Draw(ctx, graph)
	if err != nil {
		return failed(err)
	}
	return export.Write(w, picture.Scene(architecture.Focus{}), format, draw.Light)
}

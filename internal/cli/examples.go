package cli

import (
	"bytes"
	"io"

	"github.com/spf13/cobra"

	"millrace/assets"
)

func examplesCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "examples [NAME [DIR]]", Short: "List the bundled examples, or write one to a folder", Args: takes(0, 2),
		Long:    "List the bundled examples, or write one with its data to DIR (by default a folder of its name). No file is overwritten.",
		Example: "  millrace examples\n  millrace examples sales demo",
	}
	f := addFlags(command, "text", "json")
	_ = command.Flags().MarkHidden("set") // the flag exists
	command.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return listExamples(f)
		}
		path, err := assets.WriteExample(args[0], args[len(args)-1])
		if err != nil {
			return err
		}
		if f.format == "json" {
			return emitJSON(f, struct {
				File string `json:"file"`
			}{path})
		}
		return f.emit(func(w io.Writer) error {
			verb := "run"
			if bytes.Contains(assets.ExampleSource(args[0]), []byte("\nevents:")) {
				verb = "serve"
			}
			say(w, "Wrote %s. Open it with\n  millrace %[1]s\nor run it with\n  millrace %s %[1]s\n", path, verb)
			return nil
		})
	}
	return command
}

func listExamples(f *flags) error {
	type example struct {
		Name    string `json:"name"`
		Title   string `json:"title"`
		Summary string `json:"summary"`
	}
	var list struct {
		Examples []example `json:"examples"`
	}
	lines := [][]string{{"Name", "What it shows"}}
	for _, bundled := range assets.Examples() {
		list.Examples = append(list.Examples, example(bundled))
		lines = append(lines, []string{bundled.Name, bundled.Summary})
	}
	if f.format == "json" {
		return emitJSON(f, list)
	}
	return f.emit(func(w io.Writer) error { writeGrid(w, lines, 1, []bool{false, false}); return nil })
}

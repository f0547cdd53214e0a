package cli

import (
	"io"

	"github.com/spf13/cobra"
)

func ldlCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "ldl FILE", Short: "Write a design as an LDL++ program", Args: takes(1, 1),
		Long:    "Write a design as an LDL++ program: the rules from which its Architecture Graph is built.\nA .ldl file is checked and written again in the same spelling.",
		Example: "  millrace ldl sales.etl.yaml\n  millrace ldl sales.etl.yaml -o sales.ldl",
	}
	f := addFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		d, err := f.loadEither(command.Context(), args[0])
		if err != nil {
			return err
		}
		return f.emit(func(w io.Writer) error {
			_, err := io.WriteString(w, d.rules().String())
			return err
		})
	}
	return command
}

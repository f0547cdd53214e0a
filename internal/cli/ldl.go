package cli

import (
	"io"

	"github.com/spf13/cobra"

	"millrace/ldlgen"
)

func ldlCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "ldl FILE", Short: "Write a design as an LDL++ program", Args: takes(1, 1),
		Long:    "Write a design as an LDL++ program: the rules from which its Architecture Graph is built.",
		Example: "  millrace ldl sales.etl.yaml\n  millrace ldl sales.etl.yaml -o sales.ldl",
	}
	f := addFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		d, err := f.loadSound(command.Context(), args[0])
		if err != nil {
			return err
		}
		return f.emit(func(w io.Writer) error {
			_, err := io.WriteString(w, ldlgen.Rules(d.Plan).String())
			return err
		})
	}
	return command
}

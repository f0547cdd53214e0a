package engines

import "millrace/ui/internal/shell"

func addExports(s *shell.Shell) {}

package cli

import (
	"context"
	"fmt"

	"millrace/internal/compile"
	"millrace/internal/ldl"
	"millrace/internal/ldlfile"
	"millrace/internal/plan"
	"millrace/ldlgen"
	"millrace/model"
)

// loadAny is load for a command that also takes a file of rules. That has no scenario, and an empty plan.
func (f *flags) loadAny(ctx context.Context, path string) (*design, error) {
	if !ldlfile.Is(path) {
		return f.load(ctx, path, "")
	}
	if len(f.set) > 0 {
		return nil, fmt.Errorf("%s holds rules, which have no parameters: leave out --set", path)
	}
	file, err := ldlfile.Open(path)
	if err != nil {
		return nil, err
	}
	return &design{Result: &compile.Result{Plan: &plan.Plan{Name: file.Program.Name}, Diagnostics: file.Diagnostics}, file: file}, nil
}

// loadEither is loadSound for a command that also takes a file of rules.
func (f *flags) loadEither(ctx context.Context, path string) (*design, error) {
	d, err := f.loadAny(ctx, path)
	if err != nil {
		return nil, err
	}
	// A flow that ends in no store, as imported ones often do, cannot run, but has its rules, graph and measures.
	for i, diagnostic := range d.Diagnostics {
		if diagnostic.Code == "no-output" {
			d.Diagnostics[i].Severity = model.Warning
		}
	}
	return d, d.complain()
}

func (d *design) isRules() bool { return d.file != nil }

// rules returns the program that was read, or writes that of the scenario.
func (d *design) rules() *ldl.Program {
	if d.isRules() {
		return d.file.Program
	}
	return ldlgen.Rules(d.Plan)
}

func (d *design) path() string {
	if d.isRules() {
		return d.file.Path
	}
	return d.scenario.Path()
}

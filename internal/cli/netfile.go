package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"millrace/internal/draw"
	"millrace/internal/netfile"
	"millrace/internal/views/net"
	"millrace/internal/words"
	"millrace/model"
)

// loadNet opens a .pnml file.
func (f *flags) loadNet(ctx context.Context, path string) (*netfile.File, error) {
	if len(f.set) > 0 {
		return nil, fmt.Errorf("%s holds a Petri net, which has no parameters: leave out --set", path)
	}
	return netfile.Open(ctx, path)
}

// checkNet is check for a .pnml file, which is either read whole or refused.
func (f *flags) checkNet(ctx context.Context, path string) error {
	file, err := f.loadNet(ctx, path)
	if err != nil {
		return err
	}
	if f.format == "json" {
		return emitJSON(f, struct {
			Diagnostics []model.Diagnostic `json:"diagnostics"`
		}{[]model.Diagnostic{}})
	}
	return f.emit(func(w io.Writer) error {
		say(w, "%s can be stepped and verified: %s, %s.\n", printable(file.Page.Name), words.Count(len(file.Page.Places), "place"), words.Count(len(file.Page.Transitions), "transition"))
		return nil
	})
}

// drawNet draws a .pnml file at its initial marking.
func (f *flags) drawNet(ctx context.Context, path string) (*draw.Scene, error) {
	file, err := f.loadNet(ctx, path)
	if err != nil {
		return nil, err
	}
	if len(file.Page.Places)+len(file.Page.Transitions) == 0 {
		return nil, failed(errors.New(path + " has no places or transitions to draw"))
	}
	drawing, err := net.Lay(ctx, file.Page)
	if err != nil {
		return nil, failed(err)
	}
	return drawing.Scene(file.State, net.Chosen{Place: -1}), nil
}

package run

import (
	"cmp"
	"context"

	"millrace/internal/plan"
	"millrace/internal/run/engine"
	"millrace/internal/run/pg"
	"millrace/internal/run/spark"
)

// Settings returns a plan's settings for the engines, with those of the options over them.
func (o *Options) Settings(p *plan.Plan) plan.Engines {
	settings := p.Engines
	settings.Master = cmp.Or(o.Master, settings.Master)
	if o.Server != "" {
		settings.Server = &plan.Connection{ID: "given by --server", Driver: plan.Postgres, URL: o.Server}
	}
	return settings
}

// newEngine returns the engine that the options choose, or nil for the embedded one.
func newEngine(p *plan.Plan, options Options) (engine.Engine, error) {
	switch options.Engine {
	case plan.OnPostgres:
		return pg.New(p, options.Settings(p)), nil
	case plan.OnSpark:
		return spark.New(p, options.Settings(p), options.Spark), nil
	}
	_, err := plan.ParseEngine(string(options.Engine))
	return nil, err
}

// openEngine readies the run's engine, once that has accepted the plan.
func (r *runner) openEngine(ctx context.Context) (release func(), err error) {
	if r.engine, err = newEngine(r.plan, r.options); r.engine == nil {
		return func() {}, err
	}
	if err := r.engine.Check(ctx); err != nil {
		r.engine.Close()
		if ctx.Err() != nil {
			err = cancelled{cause: ctx.Err()}
		}
		return nil, err
	}
	return r.engine.Close, nil
}

package advice

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"millrace/internal/compile"
	"millrace/internal/plan"
	"millrace/internal/words"
	"millrace/model"
)

// Outcome is a design after some advice.
type Outcome struct {
	Scenario *model.Scenario
	Plan     *plan.Plan
	Applied  []Advice
}

// ApplyAll applies the wanted advice, one piece after another, until none is left. It fails only when cancelled.
func ApplyAll(ctx context.Context, s *model.Scenario, p *plan.Plan, options compile.Options, wanted func(Advice) bool) (Outcome, error) {
	done, refused := Outcome{Scenario: s, Plan: p}, map[string]bool{}
	for more := true; more; {
		more = false
		for a := range find(done.Scenario, done.Plan) {
			if !a.Applies() || refused[a.Name()] || !wanted(a) {
				continue
			}
			next, compiled, err := a.Apply(ctx, done.Scenario, options)
			if ctx.Err() != nil {
				return Outcome{}, ctx.Err()
			}
			if refused[a.Name()] = err != nil; err == nil {
				done, more = Outcome{next, compiled, append(done.Applied, a)}, true
				break
			}
		}
	}
	return done, nil
}

// IsPlainGain reports whether advice can be applied with nothing to weigh.
func IsPlainGain(a Advice) bool { return a.Applies() && a.Caveat == "" }

// Name is CODE:ID, which tells a piece of advice from the others on its design.
func (a Advice) Name() string { return a.Code + ":" + a.ID }

// Named chooses advice by names, each CODE:ID, a CODE, or "all" for the plain gains. One with an id must be among those given.
func Named(given []Advice, names []string) (wanted func(Advice) bool, err error) {
	for _, name := range names {
		code, _, hasID := strings.Cut(name, ":")
		at := slices.IndexFunc(given, func(a Advice) bool { return strings.EqualFold(a.Name(), name) })
		switch {
		case name == "all":
		case !slices.Contains(Codes, code):
			return nil, fmt.Errorf("there is no advice %s. %s", code, words.Suggest(code, append([]string{"all"}, Codes...)))
		case hasID && at < 0:
			return nil, fmt.Errorf("the design has no advice %s; its report lists what there is", name)
		case hasID && !given[at].Applies():
			return nil, fmt.Errorf("%s cannot be applied. %s", name, given[at].Caveat)
		}
	}
	return func(a Advice) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			return name == a.Code || strings.EqualFold(name, a.Name()) || name == "all" && IsPlainGain(a)
		})
	}, nil
}

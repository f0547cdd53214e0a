package engines

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/draw"
	"millrace/internal/plan"
	"millrace/internal/words"
	"millrace/ui/internal/look"
)

// obstacle is one reason why there is no script, with the names of the tasks and steps that it holds for.
type obstacle struct {
	reason string
	places []string
}

// obstaclesOf gathers by reason the lines of an export's refusal, which are "PLACE: REASON" under a headline.
func obstaclesOf(p *plan.Plan, err error) (headline string, obstacles []*obstacle) {
	headline, rest, _ := strings.Cut(err.Error(), "\n")
	known := map[string]*obstacle{}
	for line := range strings.Lines(rest) {
		place, reason, hasPlace := strings.Cut(strings.TrimSpace(line), ": ")
		if !hasPlace {
			reason = place
		}
		if known[reason] == nil {
			known[reason] = &obstacle{reason: reason}
			obstacles = append(obstacles, known[reason])
		}
		if hasPlace {
			known[reason].places = append(known[reason].places, nameOf(p, place))
		}
	}
	return strings.TrimSuffix(headline, ":"), obstacles
}

func nameOf(p *plan.Plan, place string) string {
	id, isTask := strings.CutPrefix(place, "task ")
	if !isTask {
		return strings.TrimPrefix(place, "step ")
	}
	id, _, _ = strings.Cut(id, ",")
	if strings.HasPrefix(id, plan.GoalPrefix) {
		return "the check of a goal"
	}
	if task, _ := p.Task(id); task != nil {
		return task.Name()
	}
	return id
}

func refusalSheet(p *plan.Plan, err error) fyne.CanvasObject {
	headline, obstacles := obstaclesOf(p, err)
	list := look.Column(6, look.NewText(look.Sentence(headline), look.Body, draw.Ink, look.Wrapped))
	for _, o := range obstacles {
		list.Add(look.Rule())
		list.Add(look.Column(2, look.NewText(look.Sentence(o.reason), look.Bold, draw.Ink, look.Wrapped),
			look.NewText(words.List(o.places, "and"), look.Small, draw.Muted, look.Wrapped)))
	}
	return look.Sized(500, min(340, 40+64*float32(len(obstacles))), container.NewVScroll(list))
}

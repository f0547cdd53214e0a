package events

import (
	"context"
	"crypto/rand"
	"errors"

	"millrace/internal/event"
	"millrace/internal/events/queue"
)

// Story is what an event did.
type Story struct {
	Repeat  bool // it had taken effect before, as told here, and did nothing now
	Runs    []Run
	Results []Result
}

// Run is an ETLet's part in a story.
type Run struct {
	ETLet   string
	Failure string // "" for a success
}

// Result is one result of an evaluator.
type Result struct{ Evaluator, Result string }

// Send publishes an event and waits until its whole flow is durable. It refuses what is not an event.
func (c *Container) Send(ctx context.Context, raw []byte) (Story, error) {
	if _, err := event.Parse(raw); err != nil {
		return Story{}, err
	}
	key, told := "sent/"+rand.Text(), make(chan Story, 1)
	c.stories.Store(key, told)
	defer c.stories.Delete(key)
	if _, err := c.enqueue(ctx, []queue.Entry{{Body: raw, Origin: "sent by hand", Key: key}}); err != nil {
		return Story{}, err
	}
	select {
	case story := <-told:
		return story, nil
	case <-ctx.Done():
		return Story{}, ctx.Err()
	case <-c.done:
		if len(told) > 0 {
			return <-told, nil
		}
		return Story{}, errors.New("the container has stopped; the event is kept for its next start")
	}
}

// tell ends the Send that waits for a flow, if any does.
func (c *Container) tell(f *flow) {
	if f.entry.Adapter != "" || f.entry.Key == "" {
		return
	}
	waiting, _ := c.stories.LoadAndDelete(f.entry.Key)
	told, ok := waiting.(chan Story)
	if !ok {
		return
	}
	story := Story{Repeat: f.isRepeat()}
	for _, step := range f.Steps {
		story.Runs = append(story.Runs, Run{ETLet: step.ETLet.ID, Failure: step.Reason})
		for _, verdict := range step.Verdicts {
			for _, result := range verdict.Results {
				story.Results = append(story.Results, Result{verdict.Evaluator.ID, textOf(result)})
			}
		}
	}
	told <- story
}

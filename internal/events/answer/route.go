// Package answer tells sources of evaluators' results, at least once and in order for each receiver.
package answer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/nats-io/nats.go"

	"millrace/internal/events/envurl"
	"millrace/internal/events/state"
	"millrace/internal/plan"
)

const timeout = 10 * time.Second

// Route is one of an evaluator's answers.
type Route struct {
	// Name leaves out the address, so that what is owed goes to a corrected one.
	Name      string
	Evaluator *plan.Evaluator

	subject string
	conn    *nats.Conn
	url     *envurl.URL
	wake    chan struct{}
}

// Routes prepares every answer of a plan. Those with a subject go out on conn.
func Routes(events *plan.Events, conn *nats.Conn) (map[*plan.Answer]*Route, error) {
	routes, alike := map[*plan.Answer]*Route{}, map[string]int{}
	for _, evaluator := range events.Evaluators {
		for _, a := range evaluator.Answers {
			r := &Route{Name: evaluator.ID + " publish", Evaluator: evaluator, subject: a.Subject, conn: conn, wake: make(chan struct{}, 1)}
			if a.URL != "" {
				var err error
				if r.url, err = webAddress(a.URL); err != nil {
					return nil, fmt.Errorf("the answer of %s: %w", evaluator.Name(), err)
				}
				r.Name = evaluator.ID + " call"
			}
			if a.Result != nil {
				r.Name += " on " + a.Result.Literal()
			}
			alike[r.Name]++
			r.Name += fmt.Sprintf(" #%d", alike[r.Name])
			routes[a] = r
		}
	}
	return routes, nil
}

func webAddress(template string) (*envurl.URL, error) {
	filled, err := envurl.Fill(template)
	if err != nil {
		return nil, err
	}
	if parsed, err := url.Parse(filled.Secret()); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errors.New("its URL cannot be understood; write it as https://HOST/PATH")
	}
	return filled, nil
}

// refusal is a reply that sending again would not change.
type refusal struct{ error }

var client = &http.Client{
	Timeout:       timeout,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func (r *Route) send(ctx context.Context, a state.Answer) error {
	if r.url != nil {
		return r.call(ctx, a)
	}
	err := r.conn.PublishMsg(&nats.Msg{Subject: r.subject, Data: a.Body, Header: nats.Header{nats.MsgIdHdr: {a.Key}}})
	if errors.Is(err, nats.ErrMaxPayload) || errors.Is(err, nats.ErrBadSubject) {
		return refusal{err}
	}
	if err != nil {
		return errors.New("the broker cannot be reached")
	}
	return nil
}

// confirm returns once the receiver has all that was sent.
func (r *Route) confirm(ctx context.Context) error {
	if r.url != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return r.conn.FlushWithContext(ctx)
}

func (r *Route) call(ctx context.Context, a state.Answer) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url.Secret(), bytes.NewReader(a.Body))
	if err != nil {
		return r.url.Hide(err)
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Idempotency-Key": {a.Key}, "User-Agent": {"Millrace"}}
	response, err := client.Do(request)
	if err != nil {
		return r.url.Hide(err)
	}
	_, _ = io.CopyN(io.Discard, response.Body, 64<<10) // so that the connection serves again
	_ = response.Body.Close()
	status := response.StatusCode
	err = fmt.Errorf("the receiver answered %d %s", status, http.StatusText(status))
	switch {
	case status/100 == 2:
		return nil
	case status/100 == 3:
		return refusal{fmt.Errorf("%w, and a redirect is not followed; give the final URL", err)}
	case status >= 500, status == http.StatusRequestTimeout, status == http.StatusTooManyRequests:
		return err
	}
	return refusal{err}
}

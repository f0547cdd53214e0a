package adapter

import (
	"bufio"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"millrace/internal/event"
	"millrace/internal/plan"
)

func newWeb(t *testing.T, host Host, tokenEnv string) *web {
	return opened(t, plan.Adapter{Kind: plan.HTTPAdapter, Listen: "127.0.0.1:0", TokenEnv: tokenEnv}, host).(*web)
}

type response struct {
	status int
	header http.Header
	body   string
}

// ask sends a request such as "POST /events", with headers as names and values in turn.
func (w *web) ask(t *testing.T, request, body string, headers ...string) response {
	t.Helper()
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequestWithContext(t.Context(), method, "http://"+w.listener.Addr().String()+path, strings.NewReader(body))
	must(t, err)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	got, err := http.DefaultClient.Do(r)
	must(t, err)
	defer func() { _ = got.Body.Close() }()
	text, err := io.ReadAll(got.Body)
	must(t, err)
	return response{got.StatusCode, got.Header, string(text)}
}

// begin sends the start of a request and no more. It returns the answer's first line, or "" if the server hangs up.
func (w *web) begin(t *testing.T, start string) string {
	conn, err := net.Dial("tcp", w.listener.Addr().String())
	must(t, err)
	defer func() { _ = conn.Close() }()
	_, err = io.WriteString(conn, "POST /events HTTP/1.1\r\nHost: localhost\r\n"+start)
	must(t, err)
	line, _ := bufio.NewReader(conn).ReadString('\n')
	return line
}

func TestWhatIsAcceptedAndRefused(t *testing.T) {
	s := &sink{}
	w := newWeb(t, Host{Publisher: s}, "")
	running(t, w)
	const browser = "Mozilla/5.0"
	for name, c := range map[string]struct {
		status  int
		body    string
		headers []string
	}{
		"XML":            {202, "<E/>", nil},
		"JSON":           {202, `{"type": "A"}`, []string{"Content-Type", "application/json; charset=utf-8", "User-Agent", browser}},
		"curl's default": {202, "<E/>", []string{"Content-Type", "application/x-www-form-urlencoded", "Host", "localhost:1"}},
		"torn":           {400, "<E>", nil},
		"empty":          {400, "", nil},
		"deep":           {400, strings.Repeat("<a>", 65) + strings.Repeat("</a>", 65), nil},
		"deep JSON":      {400, strings.Repeat(`{"a":`, 10000), nil},
		"entity":         {400, `<!DOCTYPE E [<!ENTITY a "b">]><E>&a;</E>`, nil},
		"page":           {403, "<E/>", []string{"Origin", "https://shop.example"}},
		"sandboxed page": {403, "<E/>", []string{"Origin", "null"}},
		"another name":   {403, "<E/>", []string{"Host", "localhost.shop.example"}},
		"old form":       {415, "<E/>", []string{"User-Agent", browser, "Content-Type", "text/plain; a=xml"}},
		"compressed":     {415, "<E/>", []string{"Content-Encoding", "gzip"}},
	} {
		before := len(s.all())
		if got := w.ask(t, "POST /events", c.body, c.headers...); got.status != c.status || (len(s.all()) > before) != (c.status == 202) {
			t.Errorf("%s: got %+v, want %d", name, got, c.status)
		}
	}
}

func TestBigBodiesAreNotAwaited(t *testing.T) {
	w := newWeb(t, Host{}, "")
	running(t, w)
	for _, start := range []string{
		"Content-Length: 2000000\r\n\r\n",
		"Transfer-Encoding: chunked\r\n\r\n200000\r\n" + strings.Repeat("x", event.MaxBytes+1),
	} {
		if got := w.begin(t, start); !strings.Contains(got, "413") {
			t.Errorf("got %q", got)
		}
	}
}

func TestSlowClientsAreCutOff(t *testing.T) {
	w := newWeb(t, Host{}, "")
	if w.server.ReadHeaderTimeout == 0 || w.server.ReadTimeout == 0 {
		t.Fatal("there is no time limit")
	}
	w.server.ReadHeaderTimeout, w.server.ReadTimeout = 300*time.Millisecond, 300*time.Millisecond
	running(t, w)
	w.begin(t, "Content-")
	if got := w.begin(t, "Content-Length: 9\r\n\r\n<E"); got != "" && !strings.Contains(got, "408") {
		t.Errorf("got %q", got)
	}
}

func TestPushingBack(t *testing.T) {
	for cause, want := range map[error]int{ErrBehind: 429, errors.New("disk full"): 503, nil: 503} {
		w := newWeb(t, Host{Publisher: &sink{answer: func([]Message) (int, error) { return 0, cause }}}, "")
		for cause == nil && len(w.posts) < maxPosts {
			w.posts <- struct{}{}
		}
		running(t, w)
		if got := w.ask(t, "POST /events", "<E/>"); got.status != want || got.header.Get("Retry-After") == "" {
			t.Errorf("%v: got %+v", cause, got)
		}
	}
}

func TestStoppingAnswersThePostInHand(t *testing.T) {
	s := &sink{}
	w := newWeb(t, Host{Publisher: s}, "")
	stopping, stop := make(chan struct{}), make(chan func(), 1)
	w.server.RegisterOnShutdown(func() { close(stopping) })
	s.answer = func([]Message) (int, error) { go (<-stop)(); <-stopping; return 1, nil }
	stop <- running(t, w)
	if got := w.ask(t, "POST /events", "<E/>"); got.status != 202 {
		t.Errorf("got %+v", got)
	}
}

func TestIdempotencyKeys(t *testing.T) {
	s := &sink{}
	w := newWeb(t, Host{Publisher: s}, "")
	running(t, w)
	for _, key := range []string{"a", "a", "b", ""} {
		w.ask(t, "POST /events", "<E/>", "Idempotency-Key", key)
	}
	if got := s.all(); got[0].Key == "" || got[0].Key != got[1].Key || got[0].Key == got[2].Key || got[3].Key != "" {
		t.Errorf("got %+v", got)
	}
}

func TestTokens(t *testing.T) {
	t.Setenv(defaultTokenEnv, "")
	if _, err := guardFor(&net.TCPAddr{IP: net.IPv4zero}, ""); err == nil || !strings.Contains(err.Error(), defaultTokenEnv) {
		t.Errorf("beyond loopback without a token: %v", err)
	}
	t.Setenv("SHOP_TOKEN", "sesame")
	w := newWeb(t, Host{Publisher: &sink{}, Health: func() error { return errors.New("warehouse is away") }}, "SHOP_TOKEN")
	running(t, w)
	for given, want := range map[string]int{"": 401, "Bearer ": 401, "Bearer sesam": 401, "Basic sesame": 401, "bearer sesame": 202} {
		if got := w.ask(t, "POST /events", "<E/>", "Authorization", given, "Host", "etl.example"); got.status != want {
			t.Errorf("%q: got %+v", given, got)
		}
		if got := w.ask(t, "GET /metrics", "", "Authorization", given); (got.status == 200) != (want == 202) {
			t.Errorf("metrics with %q: got %+v", given, got)
		}
		if got := w.ask(t, "GET /healthz", "", "Authorization", given); got.status != 503 || strings.Contains(got.body, "warehouse") != (want == 202) {
			t.Errorf("health with %q: got %+v", given, got)
		}
	}
}

func TestHealthAndMetrics(t *testing.T) {
	w := newWeb(t, Host{Metrics: func() []Metric {
		return []Metric{
			{"runs_total", "Runs.", Counter, []Sample{{[]Label{{"etlet", "a\"b\\c\nd"}, {"outcome", "success"}}, 12000000}}},
			{"lag", "Waiting.", Gauge, []Sample{{Value: 0.5}}},
		}
	}}, "")
	running(t, w)
	want := `# HELP runs_total Runs.
# TYPE runs_total counter
runs_total{etlet="a\"b\\c\nd",outcome="success"} 12000000
# HELP lag Waiting.
# TYPE lag gauge
lag 0.5
`
	if got := w.ask(t, "GET /metrics", ""); got.body != want {
		t.Errorf("got\n%s", got.body)
	}
	if got := w.ask(t, "GET /healthz", ""); got.status != 200 {
		t.Errorf("got %+v", got)
	}
	_, err := Open(t.Context(), &plan.Adapter{Kind: plan.HTTPAdapter, Listen: w.listener.Addr().String()}, Host{})
	if err == nil || !strings.Contains(err.Error(), "cannot listen on 127.0.0.1:") {
		t.Errorf("on a port in use: %v", err)
	}
}

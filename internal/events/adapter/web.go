package adapter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"golang.org/x/net/netutil"

	"millrace/internal/plan"
)

const (
	defaultTokenEnv = "MILLRACE_TOKEN"

	maxConnections = 1024
	maxPosts       = 256 // being read or published; each may hold a whole event
	maxHeaderBytes = 16 << 10

	headerTime  = 5 * time.Second
	requestTime = 10 * time.Second
	idleTime    = 30 * time.Second
)

// web takes events that are posted to it, and serves health and metrics.
type web struct {
	*link
	guard    guard
	listener net.Listener
	server   *http.Server
	posts    chan struct{}
}

func openWeb(a *plan.Adapter, l *link) (Source, error) {
	address, err := net.ResolveTCPAddr("tcp", cmp.Or(a.Listen, plan.DefaultListen))
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s; give an address of this machine, such as %s", a.Listen, plan.DefaultListen)
	}
	w := &web{link: l, posts: make(chan struct{}, maxPosts)}
	if w.guard, err = guardFor(address, a.TokenEnv); err != nil {
		return nil, err
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w", address, rootCause(err))
	}
	w.listener = netutil.LimitListener(listener, maxConnections)
	w.server = &http.Server{
		Handler: w.routes(), MaxHeaderBytes: maxHeaderBytes, ErrorLog: log.New(io.Discard, "", 0),
		ReadHeaderTimeout: headerTime, ReadTimeout: requestTime, WriteTimeout: 2*requestTime + publishTime, IdleTimeout: idleTime,
	}
	return w, nil
}

func guardFor(address *net.TCPAddr, tokenEnv string) (guard, error) {
	if tokenEnv == "" && address.IP.IsLoopback() {
		return guard{}, nil
	}
	tokenEnv = cmp.Or(tokenEnv, defaultTokenEnv)
	token := strings.TrimSpace(os.Getenv(tokenEnv))
	if token == "" {
		return guard{}, fmt.Errorf("listening on %s needs a token: set the environment variable %s to a long secret", address, tokenEnv)
	}
	return guard{token: token}, nil
}

func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

func (w *web) Address() string { return "http://" + w.listener.Addr().String() + "/events" }

// Drain has nothing to take: a request does not wait.
func (w *web) Drain(context.Context) error { return nil }

func (w *web) Run(ctx context.Context) error {
	stopped := make(chan error, 1)
	go func() { stopped <- w.server.Serve(w.listener) }()
	select {
	case err := <-stopped:
		return fmt.Errorf("%s stopped listening: %w", w.Address(), rootCause(err))
	case <-ctx.Done():
	}
	// A client that is cut off after this has had no 202, and sends again.
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), headerTime)
	defer cancel()
	_ = w.server.Shutdown(last)
	return nil
}

func (w *web) Close() error {
	_ = w.listener.Close() // which the server has done, if it ran
	_ = w.server.Close()
	return nil
}

package queue

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
)

// Dial connects to the user's own servers, and connects again whenever they have been away. Its errors hold no password or token.
func Dial(urls string) (*Broker, error) {
	address, err := hostsOf(urls)
	if err != nil {
		return nil, err
	}
	// Without a buffer, a message sent while the server is away fails at once, and does not turn up later.
	conn, err := nats.Connect(urls, nats.Name("Millrace"), nats.Timeout(5*time.Second), nats.MaxReconnects(-1),
		nats.ReconnectWait(250*time.Millisecond), nats.ReconnectBufSize(-1), nats.IgnoreAuthErrorAbort(), quiet)
	if err != nil {
		return nil, fmt.Errorf("cannot connect to the broker at %s: %s", address, whyNot(err))
	}
	return &Broker{Conn: conn, Address: address}, nil
}

func hostsOf(urls string) (string, error) {
	var hosts []string
	for server := range strings.SplitSeq(urls, ",") {
		if server = strings.TrimSpace(server); !strings.Contains(server, "://") {
			server = "nats://" + server
		}
		u, err := url.Parse(server)
		if err != nil || u.Host == "" || strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
			return "", errors.New("the broker's url cannot be read; it needs a host and a numeric port, and punctuation in a password must be percent-encoded")
		}
		if u.User != nil {
			hosts = nil // what came before may be the start of a secret with a comma in it
		}
		hosts = append(hosts, u.Host)
	}
	return strings.Join(hosts, ", "), nil
}

func whyNot(err error) string {
	switch {
	case errors.As(err, new(*net.DNSError)):
		return "there is no such host"
	case errors.Is(err, nats.ErrAuthorization):
		return "it refused the user, password or token in the url"
	case errors.Is(err, nats.ErrNoServers):
		return "nothing answers there"
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return Plainly(err)
}

// Plainly words an error of the NATS client.
func Plainly(err error) string { return strings.ReplaceAll(err.Error(), "nats: ", "") }

package adapter

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
)

// dial connects to the servers of a URL, and reconnects for as long as the connection is open.
// It also returns their names. Neither those nor an error hold a password or a token.
func dial(urls string) (*nats.Conn, string, error) {
	var hosts []string
	for server := range strings.SplitSeq(urls, ",") {
		if server = strings.TrimSpace(server); !strings.Contains(server, "://") {
			server = "nats://" + server
		}
		u, err := url.Parse(server)
		if err != nil || u.Host == "" || strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
			return nil, "", errors.New("its url is not like nats://USER:PASSWORD@HOST:4222; punctuation in a password must be percent-encoded")
		}
		if u.User != nil {
			hosts = nil // what came before may be the start of a secret with a comma in it
		}
		hosts = append(hosts, u.Host)
	}
	name := strings.Join(hosts, ", ")
	conn, err := nats.Connect(urls, nats.Name("Millrace"), nats.MaxReconnects(-1), nats.ReconnectWait(250*time.Millisecond),
		nats.ReconnectBufSize(-1), nats.IgnoreAuthErrorAbort(), nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))
	if err == nil {
		return conn, name, nil
	}
	cause := plainly(rootCause(err))
	if _, unknown := errors.AsType[*net.DNSError](err); unknown {
		cause = "there is no such host"
	} else if errors.Is(err, nats.ErrAuthorization) {
		cause = "it refused the user, password or token in the url"
	} else if errors.Is(err, nats.ErrNoServers) {
		cause = "nothing answers there"
	}
	return nil, "", fmt.Errorf("cannot connect to the broker at %s: %s", name, cause)
}

// plainly words an error of the NATS client.
func plainly(err error) string {
	return strings.ReplaceAll(err.Error(), "nats: ", "")
}

package adapter

import (
	"crypto/sha256"
	"crypto/subtle"
	"mime"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// guard decides who may use an HTTP adapter. Without a token that is the programs of this machine,
// which leaves out the web pages that its user happens to have open.
type guard struct{ token string }

// refusal is an answer other than yes.
type refusal struct {
	status int
	reason string
}

// admit checks any request.
func (g guard) admit(r *http.Request) *refusal {
	switch {
	case g.token != "" && !g.hasToken(r):
		return &refusal{http.StatusUnauthorized, "send the adapter's token as Authorization: Bearer TOKEN"}
	case g.token == "" && !namesLoopback(r.Host): // a page can have its own host name resolve to this machine
		return &refusal{http.StatusForbidden, "without a token, this adapter answers only to localhost or a loopback address"}
	}
	return nil
}

// admitPost checks a request that brings an event.
func (g guard) admitPost(r *http.Request) *refusal {
	if no := g.admit(r); no != nil {
		return no
	}
	if r.Header.Get("Origin") != "" || r.Header.Get("Sec-Fetch-Site") != "" {
		return &refusal{http.StatusForbidden, "a web page may not post events"}
	}
	// Old browsers post forms without an Origin. They cannot hide what they are, nor give a form these types.
	if strings.HasPrefix(r.UserAgent(), "Mozilla/") && !isEventType(r.Header.Get("Content-Type")) {
		return &refusal{http.StatusUnsupportedMediaType, "send Content-Type: application/xml or application/json"}
	}
	if encoding := r.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		return &refusal{http.StatusUnsupportedMediaType, "send the event uncompressed"}
	}
	return nil
}

// hasToken compares digests, so that the time taken does not even tell the token's length.
func (g guard) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	got, want := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(g.token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}

func namesLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return strings.EqualFold(name, "localhost") || net.ParseIP(name).IsLoopback()
}

func isEventType(contentType string) bool {
	media, _, _ := mime.ParseMediaType(contentType)
	return strings.HasSuffix(media, "xml") || strings.HasSuffix(media, "json")
}

package envurl

import (
	"errors"
	"strings"
	"testing"
)

func TestFill(t *testing.T) {
	t.Setenv("WORD", "p@ss/w d")
	t.Setenv("WHOLE", "nats://me:pw@bus.example:4222\n")
	for template, want := range map[string]string{
		"nats://me:${env:WORD}@bus.example":   "nats://me:p%40ss%2Fw%20d@bus.example",
		"https://shop.example/?k=${env:WORD}": "https://shop.example/?k=p%40ss%2Fw%20d",
		"${env:WHOLE}":                        "nats://me:pw@bus.example:4222",
	} {
		u, err := Fill(template)
		if err != nil || u.Secret() != want {
			t.Fatalf("%s: got %v, %v", template, u, err)
		}
		if got := u.Hide(errors.New("cannot reach " + want)).Error(); got != "cannot reach [hidden]" {
			t.Errorf("%s: got %q", template, got)
		}
	}
	if _, err := Fill("${env:MILLRACE_UNSET}"); err == nil || !strings.Contains(err.Error(), "MILLRACE_UNSET") {
		t.Errorf("got %v", err)
	}
}

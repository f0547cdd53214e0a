package pnml

import (
	"strings"
	"testing"
)

func toolspecific(body string) string { return `<toolspecific tool="x">` + body + `</toolspecific>` }

func twoTransitions(first, second string) string {
	return `<transition id="t">` + first + `</transition><transition id="u">` + second + `</transition>`
}

func oneArc(body string) string {
	return `<place id="p"/><transition id="t"/><arc source="p" target="t">` + body + `</arc>`
}

func TestWhatWouldChangeTheNetIsNeverSkipped(t *testing.T) {
	const one = `<initialMarking><text>1</text></initialMarking>`
	for body, want := range map[string]string{
		twoTransitions(toolspecific(`<time>5</time>`), ""):                                             "timed nets",
		twoTransitions(toolspecific(`<delay><interval><cn>2</cn></interval></delay>`), ""):             "timed nets",
		twoTransitions(toolspecific(`<property key="distributionType">UNIFORM</property>`), ""):        "timed nets",
		twoTransitions(toolspecific(`<property key="priority">2</property>`), ""):                      "priorities",
		twoTransitions(`<toolspecific priority="1"/>`, `<toolspecific priority="2"/>`):                 "priorities",
		twoTransitions("", "") + toolspecific(`<priorities><pair high="t" low="u"/></priorities>`):     "priorities",
		`<place id="p">` + toolspecific(`<capacity>3</capacity>`) + `</place>`:                         "capacities",
		oneArc(toolspecific(`<arcType>inhibitor</arcType>`)):                                           `the type "inhibitor"`,
		oneArc(`<type><inhibitor/></type>`):                                                            "<inhibitor> in <type>",
		oneArc(`<inscription><expression>2</expression></inscription>`):                                "<expression> in <inscription>",
		`<place id="p"><initialMarking><token><value>2</value></token></initialMarking></place>`:       "<token> in <initialMarking>",
		`<place id="p"><initialMarking><structure><dotconstant/></structure></initialMarking></place>`: "<structure> in <initialMarking>",
		`<place id="p">` + one + one + `</place>`:                                                      "a second <initialMarking>",
		`<place id="p" capacity="1"/>`:                                                                 "the attribute capacity",
		`<transition id="t" guard="x &gt; 0"/>`:                                                        "the attribute guard",
	} {
		if _, err := Read(strings.NewReader(document(body))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", body, err, want)
		}
	}
}

func TestWhatEditorsAlwaysWriteIsRead(t *testing.T) {
	immediate := toolspecific(`<property key="distributionType">IMMEDIATE</property><property key="priority">1</property>`)
	for _, body := range []string{
		twoTransitions(immediate, immediate),
		twoTransitions(toolspecific(`<time>0</time><timeUnit>1</timeUnit>`), toolspecific(`<trigger type="202"/>`)),
		`<place id="p"><initialMarking><graphics/></initialMarking>` + toolspecific(`<capacity>0</capacity>`) + `</place>`,
		oneArc(toolspecific(`<probability>1.0</probability><type>curved</type>`)) + toolspecific(`<time>12:00</time>`),
	} {
		read(t, document(body))
	}
}

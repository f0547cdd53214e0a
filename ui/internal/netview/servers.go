package netview

import (
	"millrace/internal/draw"
	"millrace/internal/views/net"
	"millrace/ui/internal/newstore"
)

// awaitsLeave reports whether the net needs a server that the user has not asked to contact, and offers to if so.
func (v *view) awaitsLeave() bool {
	servers := v.shell.Sources.Unasked(v.shell.Design().Plan)
	if hidden := servers == nil; hidden != v.connectBox.Hidden {
		v.connectBox.Hidden = hidden
		v.caption.Refresh()
	}
	if servers == nil {
		return false
	}
	v.blank()
	v.say(net.Caption{Icon: "connection", Color: draw.Muted, Headline: "The net needs the server of " + servers[0].ID, Detail: "It reads rows from there, and writes nothing."})
	return true
}

func (v *view) connect() {
	for _, server := range v.shell.Sources.Unasked(v.shell.Design().Plan) {
		newstore.Connect(v.shell, server)
	}
}

package byhand

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
)

// order is an event, read.
type order struct {
	position           uint64
	id, kind, customer string
	points             int64
	err                error
}

// parse walks the tokens, which spares the reflection of xml.Unmarshal.
func parse(position uint64, body []byte) order {
	o, within, points := order{position: position}, "", ""
	for decoder := xml.NewDecoder(bytes.NewReader(body)); o.err == nil; {
		var token xml.Token
		switch token, o.err = decoder.Token(); token := token.(type) {
		case xml.StartElement:
			within = token.Name.Local
			for _, attribute := range token.Attr {
				switch name := attribute.Name.Local; {
				case within == "Event" && name == "id":
					o.id = attribute.Value
				case within == "Event" && name == "type":
					o.kind = attribute.Value
				case within == "Order" && name == "Customer":
					o.customer = attribute.Value
				}
			}
		case xml.CharData:
			if within == "Points" {
				points += string(token)
			}
		case xml.EndElement:
			within = ""
		}
	}
	if errors.Is(o.err, io.EOF) {
		if o.err = nil; o.kind == "ORDER_CHANGED" {
			o.points, o.err = strconv.ParseInt(points, 10, 64)
		}
	}
	return o
}

package queue

import (
	"encoding/binary"
	"errors"
	"time"
)

// Entry is an event in the queue.
type Entry struct {
	Body            []byte
	Adapter, Origin string
	Key             string // names the delivery, where its source can
	Fault           string // why it cannot be run, where that is known already
	Arrived         time.Time
	Retry           int64 // the number of the failed event that this tries again, or 0

	// Position is set on reading. No other entry of this or any other stream has the same.
	Position string
	// Number is set on reading. It grows along one stream.
	Number uint64
}

// A pack is one message of the stream: the format's version, how many entries came before it, and its entries.
const packVersion = 1

// packOverhead is more than the start of a pack and the broker's record of it take.
const packOverhead = 256

func (e *Entry) size() int {
	return len(e.Body) + len(e.Adapter) + len(e.Origin) + len(e.Key) + len(e.Fault) + 7*binary.MaxVarintLen64
}

func startPack(pack []byte, before int64) []byte {
	return binary.AppendVarint(append(pack[:0], packVersion), before)
}

func appendEntry(pack []byte, e *Entry) []byte {
	pack = binary.AppendVarint(binary.AppendVarint(pack, e.Arrived.UnixNano()), e.Retry)
	for _, text := range [...]string{e.Adapter, e.Origin, e.Key, e.Fault} {
		pack = append(binary.AppendVarint(pack, int64(len(text))), text...)
	}
	return append(binary.AppendVarint(pack, int64(len(e.Body))), e.Body...)
}

var errNotAPack = errors.New("the queue held a message that this version of Millrace did not write")

func unpack(pack []byte) (before int64, entries []Entry, err error) {
	if len(pack) == 0 || pack[0] != packVersion {
		return 0, nil, errNotAPack
	}
	r := packReader{rest: pack[1:]}
	before = r.number()
	for len(r.rest) > 0 {
		entries = append(entries, Entry{
			Arrived: time.Unix(0, r.number()), Retry: r.number(),
			Adapter: string(r.bytes()), Origin: string(r.bytes()), Key: string(r.bytes()), Fault: string(r.bytes()), Body: r.bytes(),
		})
	}
	if r.torn || len(entries) == 0 {
		return 0, nil, errNotAPack
	}
	return before, entries, nil
}

type packReader struct {
	rest []byte
	torn bool
}

func (r *packReader) number() int64 {
	number, width := binary.Varint(r.rest)
	if width <= 0 {
		r.rest, r.torn = nil, true
		return 0
	}
	r.rest = r.rest[width:]
	return number
}

func (r *packReader) bytes() []byte {
	length := r.number()
	if length < 0 || length > int64(len(r.rest)) {
		r.rest, r.torn = nil, true
		return nil
	}
	taken := r.rest[:length:length]
	r.rest = r.rest[length:]
	return taken
}

//go:build unix

package crashtest

import (
	"bytes"
	"database/sql"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2"

	"millrace/internal/plan"
	"millrace/internal/run/db/dbtest"
)

// target is a database, with a way in that does not go through Millrace.
type target struct {
	connection string // as the scenario has it
	rows       func(query string) []string
	line       *line // to a server
}

func duckDB(t *testing.T) *target {
	path := filepath.Join(t.TempDir(), "dw.duckdb")
	return &target{connection: fmt.Sprintf("{driver: duckdb, path: %q}", path), rows: func(query string) (lines []string) {
		db, err := sql.Open("duckdb", path+"?access_mode=read_only")
		check(t, err)
		defer func() { _ = db.Close() }()
		rows, err := db.Query(query)
		check(t, err)
		for rows.Next() {
			var line string
			check(t, rows.Scan(&line))
			lines = append(lines, line)
		}
		check(t, rows.Err())
		return lines
	}}
}

func postgres(t *testing.T) *target {
	db := dbtest.New(t, plan.Postgres)
	l := newLine(t, db.Address)
	url := strings.Replace(db.Connection.URL, db.Address, l.Addr().String(), 1)
	return &target{connection: fmt.Sprintf("{driver: postgres, url: %q}", url), rows: db.Rows, line: l}
}

// line is the network between the container and a server.
type line struct {
	net.Listener
	turnedAway atomic.Int64 // connections, while it was down
	// toLose is how many of the next commits reach the server and get no answer, so that the client cannot know their fate.
	toLose atomic.Int64

	mutex sync.Mutex
	down  bool
	open  []net.Conn
}

func newLine(t *testing.T, server string) *line {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	l := &line{Listener: listener}
	t.Cleanup(func() { _ = l.Close(); l.setDown(true) })
	go func() {
		for {
			client, err := l.Accept()
			if err != nil {
				return
			}
			go l.carry(client, server)
		}
	}()
	return l
}

// setDown cuts every connection and turns new ones away, or ends that.
func (l *line) setDown(down bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, connection := range l.open {
		_ = connection.Close()
	}
	l.down, l.open = down, nil
}

func (l *line) admit(client net.Conn) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.open = append(l.open, client); l.down {
		l.turnedAway.Add(1)
	}
	return !l.down
}

func (l *line) carry(client net.Conn, address string) {
	defer func() { _ = client.Close() }()
	if !l.admit(client) {
		return
	}
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(client, server)
		_, _ = client.Close(), server.Close()
	}()
	defer func() { _ = server.(*net.TCPConn).CloseWrite() }()
	for buffer := make([]byte, 1<<16); ; {
		n, err := client.Read(buffer)
		if bytes.HasSuffix(bytes.ToLower(buffer[:n]), []byte("commit\x00")) && l.toLose.Load() > 0 {
			l.toLose.Add(-1)
			_ = client.Close()
		}
		if _, failed := server.Write(buffer[:n]); err != nil || failed != nil {
			return
		}
	}
}

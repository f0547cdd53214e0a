package db

import (
	"context"
	"errors"
	"net"
	"os"
	"strings"
	"testing"

	"millrace/internal/plan"
	"millrace/internal/run/db/dbtest"
)

// check connects to a url in which {login}, {address} and {name} are those of a test's database.
func check(ctx context.Context, d *dbtest.Database, url string) (string, error) {
	url = fill(url, "{scheme}", string(d.Connection.Driver), "{login}", dbtest.User+":${env:"+dbtest.PasswordVariable+"}", "{address}", d.Address, "{name}", d.Name)
	return Check(ctx, &plan.Connection{ID: "erp", Driver: d.Connection.Driver, URL: url})
}

func TestWaysToWriteAURL(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		const password = "${env:" + dbtest.PasswordVariable + "}"
		host, port, _ := net.SplitHostPort(d.Address)
		t.Setenv("WHOLE", string(d.Connection.Driver)+"://tester:s3cr3t%20p%40ss%2Fw%3Ard%3F%23%25%26@"+d.Address+"/"+d.Name)
		t.Setenv("PORT", port)
		urls := []string{"${env:WHOLE}", "{scheme}://{login}@" + host + ":${env:PORT}/{name}", "{scheme}://{address}/{name}?user=tester&password=" + password}
		product := "MariaDB 1"
		if d.Connection.Driver == plan.MySQL {
			urls = append(urls, "{login}@tcp({address})/{name}?parseTime=true", "mariadb://{login}@{address}/{name}?ssl-mode=DISABLED")
		} else {
			settings := "host=" + host + " port=${env:PORT} dbname={name} user=tester password="
			urls, product = append(urls, settings+password, settings+"'"+password+"'"), "PostgreSQL 1"
		}
		for _, url := range urls {
			if version, err := check(t.Context(), d, url); err != nil || !strings.HasPrefix(version, product) {
				t.Errorf("%s: %q, %v", url, version, err)
			}
		}
	}, servers...)
}

func listen(t *testing.T) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

func TestFailuresNameTheCureAndNeverThePassword(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		closed := listen(t)
		must(t, closed.Close())
		t.Setenv("EMPTY", "")
		for url, want := range map[string]string{
			"{scheme}://tester:s3cr3t@{address}/{name}":             "refused the user or the password",
			"{scheme}://{login}@{address}/s3cr3t":                   "no such database",
			"{scheme}://{login}@{address}/{name}?s3cr3t=1":          "does not know a setting",
			"{scheme}://{login}@" + closed.Addr().String() + "/any": "check that the server is running",
			"{scheme}://tester:${env:NOT_SET}@{address}/{name}":     "variable NOT_SET is not set",
			"${env:EMPTY}": "url is empty",
			"{scheme}://tester:s3cr3t@127.0.0.1:port/{name}": "cannot be understood",
			"{scheme}://tester:s3cr3t%zz@{address}/{name}":   "cannot be understood",
			"{scheme}://tester:s3cr3t/x@{address}/{name}":    "cannot be understood",
			"{scheme}://{address}/s3cr3t@{address}/{name}":   "cannot be understood",
			"tester:s3cr3t@tcp({address}":                    "cannot be understood",
			"password='s3cr3t":                               "cannot be understood",
		} {
			_, err := check(t.Context(), d, url)
			if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "connection erp") || strings.Contains(err.Error(), "s3cr3t") {
				t.Errorf("%s: got %v, want %q", url, err, want)
			}
		}
	}, servers...)
}

func TestASilentServerIsGivenUp(t *testing.T) {
	hurry(t)
	for _, driver := range servers {
		silent := &plan.Connection{ID: "erp", Driver: driver, URL: string(driver) + "://u:p@" + listen(t).Addr().String() + "/d"}
		_, err := Check(t.Context(), silent)
		expectError(t, err, "did not answer")
		ctx, cancel := context.WithCancel(t.Context())
		go cancel()
		if _, err := Check(ctx, silent); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: cancelling gave %v", driver, err)
		}
	}
}

func TestCheckOfASQLiteFile(t *testing.T) {
	d := dbtest.New(t, plan.SQLite)
	_, err := Check(t.Context(), d.Connection)
	expectError(t, err, "there is no file", "dw.sqlite")
	expectTables(t, d)
	d.Exec("CREATE TABLE b (id INTEGER PRIMARY KEY AUTOINCREMENT)", "CREATE VIEW a AS SELECT * FROM b")
	if version, err := Check(t.Context(), d.Connection); err != nil || !strings.HasPrefix(version, "SQLite 3.") {
		t.Errorf("got %q, %v", version, err)
	}
	expectTables(t, d, "a", "b")
	must(t, os.WriteFile(d.Connection.Path, []byte(strings.Repeat("id,name\n", 100)), 0o600))
	_, err = Check(t.Context(), d.Connection)
	expectError(t, err, "not a SQLite database")
	_, err = Begin(t.Context(), d.Connection)
	expectError(t, err, "not a SQLite database")
}

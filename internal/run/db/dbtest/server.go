package dbtest

import (
	"cmp"
	"database/sql"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"millrace/internal/plan"
)

// server is how to run one kind of server, and the one that is running. Its arguments may hold {dir} and {port}.
type server struct {
	owner, install     string // the user who runs it in place of root; the command that installs it
	login              string // the content of {dir}/login
	initialise, serve  []string
	stop               os.Signal
	open               func(address, database string) (*sql.DB, error)
	others, disconnect string

	once         sync.Once
	err          error
	dir, address string
	process      *os.Process
	exited       chan struct{}
	admin        *sql.DB
}

var servers = map[plan.Driver]*server{
	plan.Postgres: {
		owner: "postgres", install: "sudo apt-get install postgresql", login: Password, stop: syscall.SIGQUIT,
		initialise: []string{"initdb", "-D", "{dir}/data", "-U", User, "--pwfile={dir}/login", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "--no-sync"},
		// The zone and the date style are odd on purpose: nothing may depend on them.
		serve: []string{
			"postgres", "-D", "{dir}/data", "-h", "127.0.0.1", "-p", "{port}", "-k", "", "-F", "-c", "TimeZone=Asia/Kolkata", "-c", "DateStyle=SQL,DMY",
		},
		open: func(address, database string) (*sql.DB, error) {
			return sql.Open("pgx", "postgres://"+url.UserPassword(User, Password).String()+"@"+address+"/"+cmp.Or(database, "postgres"))
		},
		others:     "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()",
		disconnect: "SELECT pg_terminate_backend(%s, 10000)",
	},
	plan.MySQL: {
		owner: "mysql", install: "sudo apt-get install mariadb-server", stop: os.Kill,
		login:      "CREATE USER " + User + "@'127.0.0.1' IDENTIFIED BY '" + Password + "';\nGRANT ALL ON *.* TO " + User + "@'127.0.0.1';\n",
		initialise: []string{"mariadb-install-db", "--no-defaults", "--datadir={dir}/data", "--skip-test-db", "--innodb-log-file-size=16M", "--innodb-flush-method=nosync"},
		// So are the lax mode, the zone and the case-blind collation.
		serve: []string{
			"mariadbd", "--no-defaults", "--datadir={dir}/data", "--tmpdir={dir}", "--socket={dir}/socket", "--bind-address=127.0.0.1", "--port={port}",
			"--init-file={dir}/login", "--skip-name-resolve", "--innodb-flush-method=nosync", "--innodb-flush-log-at-trx-commit=0",
			"--sql-mode=", "--default-time-zone=+05:30", "--character-set-server=utf8mb4", "--collation-server=utf8mb4_general_ci",
		},
		open: func(address, database string) (*sql.DB, error) {
			return sql.Open("mysql", User+":"+Password+"@tcp("+address+")/"+database)
		},
		others:     "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID()",
		disconnect: "KILL %s",
	},
}

// Serve starts a server for a caller that is not a test, and returns its host and port.
func Serve(driver plan.Driver) (string, error) {
	s := servers[driver]
	err := s.ready()
	return s.address, err
}

// Stop ends the servers that were started, and removes their folders.
func Stop() {
	for _, s := range servers {
		if s.admin != nil {
			_ = s.admin.Close()
		}
		if s.process != nil {
			if s.process.Signal(s.stop) != nil {
				_ = s.process.Kill() // Windows has no other signal
			}
			<-s.exited
		}
		if s.dir != "" {
			_ = os.RemoveAll(s.dir)
		}
	}
}

func (s *server) ready() error {
	s.once.Do(func() { s.err = s.start() })
	return s.err
}

func (s *server) start() (err error) {
	if s.dir, err = os.MkdirTemp("", "millrace-"+s.owner); err != nil {
		return err
	}
	if err := os.Setenv(PasswordVariable, Password); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(s.dir, "login"), []byte(s.login), 0o644); err != nil {
		return err
	}
	initialise, err := s.command(s.initialise)
	if err != nil {
		return err
	}
	if output, err := initialise.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", s.initialise[0], err, output)
	}
	// Another program may take the free port before the server does.
	for range 3 {
		if err = s.launch(); err == nil {
			break
		}
	}
	return err
}

func (s *server) launch() (err error) {
	if s.address, err = freeAddress(); err != nil {
		return err
	}
	serve, err := s.command(s.serve)
	if err != nil {
		return err
	}
	var log strings.Builder
	serve.Stdout, serve.Stderr = &log, &log
	started, exited := make(chan error), make(chan struct{})
	go func() {
		runtime.LockOSThread() // the server is told to die with this thread
		err := serve.Start()
		if started <- err; err == nil {
			_ = serve.Wait()
		}
		close(exited)
	}()
	if err := <-started; err != nil {
		return err
	}
	s.process, s.exited = serve.Process, exited
	if s.admin, err = s.open(s.address, ""); err != nil {
		return err
	}
	for deadline := time.After(2 * time.Minute); s.admin.Ping() != nil; {
		select {
		case <-exited:
			return fmt.Errorf("%s did not start:\n%s", s.serve[0], log.String())
		case <-deadline:
			_ = s.process.Kill()
		case <-time.After(50 * time.Millisecond):
		}
	}
	return nil
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

// programFolders is where packages put servers that are not on the PATH. scripts/setup.sh has the same list.
var programFolders = []string{
	"/usr/lib/postgresql/*/bin", "/usr/lib/postgresql*/bin", "/usr/pgsql-*/bin", "/usr/sbin", "/usr/libexec",
	"/opt/homebrew/opt/postgresql*/bin", "/usr/local/opt/postgresql*/bin",
}

func (s *server) command(line []string) (*exec.Cmd, error) {
	program, _ := exec.LookPath(line[0])
	for _, folder := range programFolders {
		if found, _ := filepath.Glob(filepath.Join(folder, line[0])); program == "" && found != nil {
			program = slices.Max(found)
		}
	}
	if program == "" {
		return nil, fmt.Errorf("%s is not installed; run make test, or: %s", line[0], s.install)
	}
	_, port, _ := net.SplitHostPort(s.address)
	command := exec.Command(program)
	for _, argument := range line[1:] {
		command.Args = append(command.Args, strings.NewReplacer("{dir}", s.dir, "{port}", port).Replace(argument))
	}
	command.Dir = s.dir
	return command, confine(command, s.owner)
}

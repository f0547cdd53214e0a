package spark

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/words"
)

// headSize is how much of a remote file is fetched to learn its dialect.
const headSize = 1 << 20

var absent = regexp.MustCompile("(?m)^(ls|mv|cat): `.*': No such file or directory\r?$")

// hadoop runs a command of Hadoop's file shell through Spark's launcher, and gives read its output.
func hadoop(ctx context.Context, read func(io.Reader) (enough bool, err error), args ...string) error {
	path, err := launcher("spark-class")
	if err != nil {
		return err
	}
	command := exec.CommandContext(ctx, path, append([]string{"org.apache.hadoop.fs.FsShell"}, args...)...)
	// The shell insists on a core-site.xml. An empty one comes last, after any in HADOOP_CONF_DIR.
	spare, err := os.MkdirTemp("", "millrace-hadoop-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(spare) }()
	if err := os.WriteFile(filepath.Join(spare, "core-site.xml"), []byte("<configuration/>"), 0o600); err != nil {
		return err
	}
	classPath := append(filepath.SplitList(os.Getenv("SPARK_DIST_CLASSPATH")), spare)
	command.Env = append(os.Environ(), "SPARK_DIST_CLASSPATH="+strings.Join(classPath, string(filepath.ListSeparator)))
	var complaints bytes.Buffer
	command.Stderr, command.Cancel = &complaints, func() error { endGroup(command, true); return nil }
	ownGroup(command)
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return fmt.Errorf("cannot start %s: %w", path, err)
	}
	enough, err := read(output)
	if enough || err != nil {
		endGroup(command, true)
	}
	switch failed := command.Wait() != nil; {
	case ctx.Err() != nil:
		return ctx.Err()
	case enough || !failed || err != nil && complaints.Len() == 0:
		return err
	case absent.Match(complaints.Bytes()):
		return fs.ErrNotExist
	}
	for _, symptom := range symptoms {
		if symptom.sign.Match(complaints.Bytes()) {
			return errors.New(symptom.cure)
		}
	}
	for line := range strings.Lines(complaints.String()) {
		if _, cause, is := strings.Cut(line, args[0][1:]+": "); is {
			return errors.New(words.Clip(javaNames.ReplaceAllString(strings.TrimSpace(cause), ""), 300))
		}
	}
	return errors.New("the file system cannot be reached; check the URI and HADOOP_CONF_DIR")
}

func hadoopText(ctx context.Context, args ...string) (string, error) {
	var output []byte
	err := hadoop(ctx, func(r io.Reader) (_ bool, err error) {
		output, err = io.ReadAll(r)
		return false, err
	}, args...)
	return string(output), err
}

// surveyRemote is survey for the files at a URI. It looks at the first of them; load checks that the others start alike.
func (j *job) surveyRemote(store *plan.Store, pattern string, chosen []int) (groups []*group, err error) {
	j.remote = true
	listing, err := hadoopText(j.ctx, "-ls", "-C", "-d", pattern)
	if errors.Is(err, fs.ErrNotExist) {
		if store.Target {
			return nil, nil
		}
		return nil, fmt.Errorf("no file matches %s; check the folder and the pattern", store.File.Shown)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", store.File.Shown, err)
	}
	paths := slices.DeleteFunc(strings.Split(listing, "\n"), func(p string) bool { return p == "" || strings.ContainsAny(path.Base(p)[:1], "._") })
	if slices.Sort(paths); len(paths) == 0 {
		return nil, fmt.Errorf("%s starts with a dot or an underscore, which hides it from Spark; rename it", store.File.Shown)
	}
	first := group{paths: paths[:1]}
	if store.File.Format == plan.Parquet {
		first.found, err = j.describe(first.from("parquet"))
	} else if err = j.sniff(store, &first, chosen); first.layout == nil {
		return nil, err
	}
	for _, p := range paths {
		groups = joined(groups, &group{[]string{p}, []string{p}, first.layout, first.found})
	}
	return groups, err
}

func (j *job) sniff(store *plan.Store, g *group, chosen []int) error {
	var head []byte
	err := hadoop(j.ctx, func(r io.Reader) (_ bool, err error) {
		if store.File.Gzip {
			if r, err = gzip.NewReader(r); err != nil {
				return false, errors.New("it is not a gzip file")
			}
		}
		head, err = io.ReadAll(io.LimitReader(r, headSize))
		return len(head) == headSize, err
	}, "-cat", g.paths[0])
	if len(head) == headSize {
		head = head[:bytes.LastIndexAny(head, "\r\n")+1]
	}
	copied, file := *store, *store.File
	copied.File, file.Gzip = &file, false
	local := filepath.Join(j.shell.folder, "head")
	if err == nil {
		err = os.WriteFile(local, head, 0o600)
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", g.paths[0], err)
	}
	g.layout, _, err = layoutOf(&copied, local, g.paths[0], chosen)
	return err
}

// describe returns the columns of a relation, each in the type that suits it.
func (j *job) describe(from string) (schema plan.Schema, err error) {
	said, err := j.run("DESCRIBE QUERY SELECT * FROM " + from)
	for _, line := range said {
		cells := strings.Split(line, "\t")
		if len(cells) != 3 {
			continue
		}
		name := strings.TrimSpace(cells[1])
		t, unknown := expr.ParseType(name)
		switch {
		case name == "tinyint" || name == "smallint" || name == "bigint":
			t = expr.IntType
		case name == "double":
			t = expr.FloatType
		case name == "timestamp_ntz":
			t = expr.TimestampType
		case unknown != nil:
			t = expr.TextType
		}
		schema = append(schema, plan.Column{Name: strings.TrimRight(cells[0], " "), Type: t})
	}
	return schema, err
}

// remoteTarget is a file at a URI, and the folder beside it that holds its next content.
type remoteTarget struct {
	uri, scratch string
	next         string // a pattern that matches the one file
	stranded     bool   // the old content is in the folder, which must then stay
}

// writeRemote has one worker write the whole file, since a Hadoop file system cannot join parts.
func (j *job) writeRemote(w *plan.Write, rows string) (err error) {
	target := j.remoteTarget(w.Store.File.Path)
	var old *group
	if w.Mode != plan.Replace {
		groups, err := j.surveyRemote(w.Store, target.next, w.Store.Schema.Visible())
		if err != nil {
			return err
		}
		if len(groups) > 0 {
			old, groups[0].shown = groups[0], []string{w.Store.File.Shown}
		}
	}
	c, err := j.change(w, rows, old)
	if err != nil {
		return err
	}
	query := over(c.query(), "monotonically_increasing_id() AS millrace_place")
	var options []string
	if c.layout != nil {
		if head, _ := frame(c.layout); head != "" {
			query += " UNION ALL SELECT " + text(strings.TrimSuffix(head, lineEndOf(c.layout))) + ", -1L"
		}
		if w.Store.File.Gzip {
			options = []string{"compression 'gzip'"}
		}
	}
	folder := target.scratch + "/" + j.newName("parts")
	target.next = folder + "/part-*"
	return j.exec(c.insert(folder, "SELECT * EXCEPT (millrace_place) FROM (SELECT /*+ REPARTITION(1) */ * FROM ("+query+")) SORT BY millrace_place", options...))
}

func (j *job) remoteTarget(uri string) *remoteTarget {
	if j.remote = true; j.targets[uri] != nil {
		return j.targets[uri]
	}
	folder := uri[:strings.LastIndex(uri, "/")]
	t := &remoteTarget{uri: uri, scratch: folder + "/.millrace-" + rand.Text(), next: uri}
	j.targets[uri] = t
	ctx := context.WithoutCancel(j.ctx)
	j.host.OnCommit(func() error { return t.commit(ctx) })
	j.host.OnClose(func() {
		if !t.stranded {
			_, _ = hadoopText(ctx, "-rm", "-r", "-f", "-skipTrash", t.scratch) // a hidden folder that stays does no harm
		}
	})
	return t
}

// commit moves the old file aside first, because Hadoop does not rename over one.
func (t *remoteTarget) commit(ctx context.Context) error {
	aside := t.scratch + "/old"
	_, err := hadoopText(ctx, "-mv", t.uri, aside)
	hadOld := err == nil
	if hadOld || errors.Is(err, fs.ErrNotExist) {
		_, err = hadoopText(ctx, "-mv", t.next, t.uri)
	}
	if err == nil {
		return nil
	}
	if hadOld {
		if _, back := hadoopText(ctx, "-mv", aside, t.uri); back != nil {
			t.stranded = true
			return fmt.Errorf("cannot replace %s: %w; its old content is now at %s", t.uri, err, aside)
		}
	}
	return fmt.Errorf("cannot replace %s: %w", t.uri, err)
}

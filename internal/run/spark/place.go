package spark

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"

	"millrace/internal/atomicfile"
	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run/files"
)

// mostInGroup keeps a pattern of names within what Hadoop expands quickly.
const mostInGroup = 500

// group is consecutive files of a store that one SELECT can read.
type group struct {
	paths  []string // as Spark is to be given them
	shown  []string
	layout *files.Layout // of text
	found  plan.Schema   // of Parquet
}

var (
	plainPath = regexp.MustCompile(`^[\w./:=@+-]+$`)
	wildcards = regexp.MustCompile(`[][{}*?\\]`)
)

// from returns what follows FROM to read the files.
func (g *group) from(format string, options ...string) string {
	path := wildcards.ReplaceAllString(g.paths[0], `\$0`)
	if len(g.paths) > 1 { // their names are plain
		shared := path[:strings.LastIndex(path, "/")+1]
		path = shared + "{" + strings.ReplaceAll(strings.Join(g.paths, ","), shared, "") + "}"
	}
	from := format + "." + expr.Spark.Quote(path)
	if len(options) > 0 {
		from += " WITH (" + list(each(len(options)/2, func(i int) string { return text(options[2*i]) + " = " + text(options[2*i+1]) })) + ")"
	}
	return from
}

// file returns SQL that tells the group's files apart, and sorts them.
func (g *group) file() string {
	if len(g.paths) == 1 {
		return "''"
	}
	return "_metadata.file_name"
}

// shownAs names a file from what file gave.
func (g *group) shownAs(name string) string {
	name, _ = url.PathUnescape(name) // Spark escaped it
	for i, path := range g.paths {
		if strings.HasSuffix(path, "/"+name) {
			return g.shown[i]
		}
	}
	return g.shown[0]
}

func (g *group) takes(other *group) bool {
	folder := func(path string) string { return path[:strings.LastIndex(path, "/")] }
	a, b := g.paths[0], other.paths[0]
	return len(g.paths) < mostInGroup && plainPath.MatchString(a+b) && folder(a) == folder(b) &&
		reflect.DeepEqual(g.layout, other.layout) && reflect.DeepEqual(g.found, other.found)
}

func joined(groups []*group, next *group) []*group {
	if n := len(groups); n > 0 && groups[n-1].takes(next) {
		last := groups[n-1]
		last.paths, last.shown = append(last.paths, next.paths...), append(last.shown, next.shown...)
		return groups
	}
	return append(groups, next)
}

// survey looks at the head of each file of a store, and refuses one that has lost a column.
func (j *job) survey(store *plan.Store, chosen []int) (groups []*group, err error) {
	if store.File.IsRemote() {
		return j.surveyRemote(store, store.File.Path, chosen)
	}
	paths, err := files.Expand(store.File)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		g, estimate, err := j.surveyFile(store, path, files.ShownPath(store.File, path), chosen, j.shell.folder)
		if err != nil {
			return nil, err
		}
		if g != nil {
			groups, j.estimate = joined(groups, g), j.estimate+estimate
		}
	}
	return groups, nil
}

// surveyFile gives nil for a target that has no content yet. It may put a link to the file in a folder.
func (j *job) surveyFile(store *plan.Store, path, shown string, chosen []int, links string) (g *group, estimate int64, err error) {
	info, err := os.Stat(path)
	if err != nil {
		if store.Target && os.IsNotExist(err) {
			return nil, 0, nil
		}
		return nil, 0, atomicfile.Explain("read", shown, err)
	}
	g = &group{shown: []string{shown}}
	if store.File.Format == plan.Parquet {
		g.found, err = j.host.Describe(&plan.File{Path: path, Shown: shown, Format: plan.Parquet})
	} else if g.layout, estimate, err = layoutOf(store, path, shown, chosen); g.layout == nil {
		return nil, 0, err
	}
	if err != nil {
		return nil, 0, err
	}
	j.read += info.Size()
	path, err = j.visible(path, store.File.Gzip, links)
	g.paths = []string{hadoopPath(path)}
	return g, estimate, err
}

func layoutOf(store *plan.Store, path, shown string, chosen []int) (*files.Layout, int64, error) {
	layout, estimate, err := files.LayoutOf(store, path, shown, chosen)
	if err == nil && store.File.Loose {
		err = fmt.Errorf("%s has loose records, which Spark is not taught to read; run it on DuckDB or PostgreSQL", shown)
	}
	if err == nil && layout != nil && !readable.MatchString(layout.Encoding) {
		err = fmt.Errorf("%s is in %s, which Spark cannot cut into lines; save it as UTF-8", shown, layout.Encoding)
	}
	if err != nil {
		return nil, 0, err
	}
	return layout, estimate, nil
}

// readable is the encodings in which a line end is one byte, and which Java knows by the same name.
var readable = regexp.MustCompile(`(?i)^(utf-8|windows-125\d|iso-8859-\d+)$`)

// visible returns a path under which Spark reads a file as it is. Spark passes over names that start with a dot or
// an underscore, stumbles on a colon, and knows compression only by the name.
func (j *job) visible(path string, zipped bool, links string) (string, error) {
	name := filepath.Base(path)
	if !strings.ContainsAny(name[:1], "._") && !strings.Contains(name, ":") && zipped == strings.HasSuffix(name, ".gz") {
		return path, nil
	}
	link := filepath.Join(links, j.newName("link"))
	if zipped {
		link += ".gz"
	}
	_ = os.Remove(link) // an earlier process's
	if os.Symlink(path, link) != nil {
		if err := os.Link(path, link); err != nil {
			return "", atomicfile.Explain("link to", path, err)
		}
	}
	return link, nil
}

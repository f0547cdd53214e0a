package adapter

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"millrace/internal/atomicfile"
)

const (
	ticketsName    = ".millrace-taking.json"
	ticketsVersion = 1

	takenFolder   = "taken"
	refusedFolder = "refused"
	longestStem   = 200 // that leaves room for a key in a file's name
)

// tickets are the keys of the files that are being taken. They are on disk before a file is published and until it has
// been moved. So a file that a kill left behind keeps its key, while an equal file that comes later gets another.
type tickets struct {
	dir     string
	Version int               `json:"version"`
	Files   map[string]ticket `json:"files"` // by digest
}

type ticket struct {
	Key   string `json:"key"`
	Day   string `json:"day"`
	Clash bool   `json:"clash,omitempty"` // its name has been used that day
}

func digest(info fs.FileInfo, body []byte) string {
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%q %d %d\n", info.Name(), info.Size(), info.ModTime().UnixNano())
	hash.Write(body)
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

func readTickets(dir string) (*tickets, error) {
	t := &tickets{dir: dir, Version: ticketsVersion, Files: map[string]ticket{}}
	data, err := os.ReadFile(t.path())
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, atomicfile.Explain("read", t.path(), err)
	case json.Unmarshal(data, t) != nil || t.Version != ticketsVersion || t.Files == nil:
		return nil, fmt.Errorf("%s is damaged or from a newer Millrace; if you delete it, waiting files without an id may be handled twice", t.path())
	}
	return t, nil
}

func (t *tickets) path() string { return filepath.Join(t.dir, ticketsName) }

// issue gives a file its ticket, which is an old one if that was never redeemed.
func (t *tickets) issue(p parcel) ticket {
	if old, ok := t.Files[p.digest]; ok && !exists(t.destination(p, old)) {
		return old
	}
	fresh := ticket{Key: rand.Text(), Day: time.Now().Format(time.DateOnly)}
	fresh.Clash = exists(t.destination(p, fresh))
	t.Files[p.digest] = fresh
	return fresh
}

func (t *tickets) destination(p parcel, k ticket) string {
	name, shelf := p.file.name, takenFolder
	if p.message.Fault != "" {
		shelf = refusedFolder
	}
	if extension := filepath.Ext(name); k.Clash && len(name) <= longestStem {
		name = strings.TrimSuffix(name, extension) + "." + k.Key + extension
	} else if k.Clash {
		name = k.Key
	}
	return filepath.Join(t.dir, shelf, k.Day, name)
}

// redeem moves a published file away. One that has been replaced meanwhile is another event, and stays.
func (t *tickets) redeem(p parcel) error {
	from, to := filepath.Join(t.dir, p.file.name), t.destination(p, t.Files[p.digest])
	if info, err := os.Stat(from); err == nil && unchanged(p.file.info, info) {
		if err := move(from, to); err != nil {
			return atomicfile.Explain("move "+p.file.name+" to", to, err)
		}
		if moved, err := os.Stat(to); err == nil && !unchanged(info, moved) { // replaced at the last instant
			if err := os.Link(to, from); err != nil {
				return fmt.Errorf("%s changed as it was moved; to have it taken, move it back from %s", p.file.name, to)
			}
			_ = os.Remove(to)
		}
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return atomicfile.Explain("move", from, err)
	}
	delete(t.Files, p.digest)
	return nil
}

func move(from, to string) error {
	if os.Rename(from, to) == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	return os.Rename(from, to)
}

func (t *tickets) save() error {
	// The moves must survive a power cut if the loss of their tickets does.
	if folder, err := os.Open(t.dir); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
	if len(t.Files) > 0 {
		data, err := json.Marshal(t)
		if err != nil {
			return err
		}
		return atomicfile.Write(t.path(), data)
	}
	if err := os.Remove(t.path()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return atomicfile.Explain("remove", t.path(), err)
	}
	return nil
}

// clear drops the tickets of files that are no longer there.
func (t *tickets) clear() error {
	if len(t.Files) == 0 {
		return nil
	}
	clear(t.Files)
	return t.save()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

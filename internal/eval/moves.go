package eval

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"

	"millrace/internal/plan"
)

// Move returns the stores after a file has got another name, with all that has been written to it. It replaces any file of that name.
func (s *Stores) Move(from, to string) *Stores {
	after := *s
	after.changes, after.origins = nil, map[string]string{}
	for _, c := range s.changes {
		switch pathOf(c.Store) {
		case to:
			continue
		case from:
			write := *c.Write
			write.Store, c.Write = relocated(c.Store, to), &write
		}
		after.changes = append(after.changes, c)
	}
	maps.Copy(after.origins, s.origins)
	origin, moved := s.origins[from]
	if !moved {
		origin = from
	}
	after.origins[to], after.origins[from] = origin, ""
	return &after
}

// Files tells, for each path that the writes and moves so far have touched, whether a file would be there.
func (s *Stores) Files() map[string]bool {
	there := map[string]bool{}
	for path, origin := range s.origins {
		there[path] = origin != ""
	}
	for _, c := range s.changes {
		if path := pathOf(c.Store); path != "" {
			there[path] = true
		}
	}
	return there
}

// readMoved reads a store from the file that the world has in its place.
func (s *Stores) readMoved(ctx context.Context, store *plan.Store, origin string, columns []int) ([]plan.Record, error) {
	switch {
	case origin == "" && store.Target:
		return nil, nil
	case origin == "" && store.File != nil:
		return nil, fmt.Errorf("there is no file %s: an earlier step has moved it", store.File.Shown)
	case origin == "":
		return nil, fmt.Errorf("there is no file %s: an earlier step has moved it", filepath.Base(pathOf(store)))
	}
	records, err := s.world.Read(ctx, relocated(store, origin), columns)
	for i := 0; i < len(records) && store.File != nil; i++ {
		records[i].File = store.File.Shown
	}
	return records, err
}

// pathOf returns the file that holds a store, or "".
func pathOf(store *plan.Store) string {
	switch {
	case store.File != nil:
		return filepath.Clean(store.File.Path)
	case store.Connection != nil && store.Connection.Path != "":
		return filepath.Clean(store.Connection.Path)
	}
	return ""
}

func relocated(store *plan.Store, path string) *plan.Store {
	moved := *store
	if store.File != nil {
		file := *store.File
		file.Path, moved.File = path, &file
	} else {
		connection := *store.Connection
		connection.Path, moved.Connection = path, &connection
	}
	return &moved
}

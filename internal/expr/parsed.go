package expr

import (
	"sync"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// parsed keeps the trees of sound expressions, which nothing changes. The window compiles the
// whole design after each edit, and parsing would be a third of that.
var parsed = treeCache{trees: map[string]*pg.SelectStmt{}}

type treeCache struct {
	sync.Mutex
	trees map[string]*pg.SelectStmt
	bytes int // of their texts
}

func (c *treeCache) get(text string) *pg.SelectStmt {
	c.Lock()
	defer c.Unlock()
	return c.trees[text]
}

func (c *treeCache) put(text string, tree *pg.SelectStmt) {
	const mostBytes = 400_000 // a tree is about a hundred times the size of its text
	c.Lock()
	defer c.Unlock()
	if c.bytes += len(text); c.bytes > mostBytes {
		clear(c.trees)
		c.bytes = len(text)
	}
	c.trees[text] = tree
}

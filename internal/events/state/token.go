package state

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"millrace/internal/atomicfile"
)

// BrokerTokenFile is where a folder keeps the token of its embedded broker.
func BrokerTokenFile(folder string) string { return filepath.Join(folder, "broker-token") }

// BrokerToken reads the token, or makes one that only this user can read. The caller holds the lock.
func BrokerToken(folder string) (string, error) {
	path := BrokerTokenFile(folder)
	kept, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", atomicfile.Explain("read", path, err)
	}
	if kept = bytes.TrimSpace(kept); len(kept) > 0 {
		return string(kept), nil
	}
	token := rand.Text()
	if err := os.WriteFile(path, []byte(token+"\n"), 0o600); err != nil {
		return "", atomicfile.Explain("write", path, err)
	}
	return token, nil
}

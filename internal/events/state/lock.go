package state

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"millrace/internal/atomicfile"
)

// HeldError says that the scenario has a container already.
type HeldError struct{ By string }

func (e *HeldError) Error() string {
	return "this scenario is being served already, by " + e.By + "; stop that first"
}

func lockIn(folder string) *flock.Flock {
	return flock.New(filepath.Join(folder, "lock"), flock.SetPermissions(0o666))
}

// Lock makes this program the scenario's only container. The system drops the lock when its holder dies.
func Lock(folder string) (release func(), err error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, atomicfile.Explain("make", folder, err)
	}
	lock := lockIn(folder)
	for tries := 0; ; tries++ { // Holder takes the lock for a moment
		locked, err := lock.TryLock()
		if err != nil {
			return nil, atomicfile.Explain("lock", folder, err)
		}
		if locked {
			break
		}
		if tries == 10 {
			return nil, &HeldError{By: holderNote(folder)}
		}
		time.Sleep(20 * time.Millisecond)
	}
	host, _ := os.Hostname()
	note := fmt.Sprintf("Millrace (PID %d on %s, since %s)\n", os.Getpid(), host, time.Now().Format(time.DateTime))
	// Neither file is needed for serving.
	_ = os.WriteFile(filepath.Join(folder, "holder"), []byte(note), 0o666)
	_ = os.WriteFile(filepath.Join(folder, ".gitignore"), []byte("*\n"), 0o666)
	return func() { _ = lock.Close() }, nil
}

// Holder names the program that serves the scenario, or is "" when none does.
func Holder(folder string) string {
	lock := lockIn(folder)
	defer func() { _ = lock.Close() }()
	if free, err := lock.TryRLock(); free || err != nil {
		return ""
	}
	return holderNote(folder)
}

func holderNote(folder string) string {
	if note, _ := os.ReadFile(filepath.Join(folder, "holder")); len(note) > 0 {
		return strings.TrimSpace(string(note))
	}
	return "another Millrace"
}

//go:build unix

package projecttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// runSetup runs the set-up script on a pretend Linux machine. Its only programs are the given shell
// scripts and a Go that finds no compiler until the file named by $INSTALLED exists.
func runSetup(t *testing.T, user string, programs map[string]string) (string, error) {
	t.Helper()
	bin := t.TempDir()
	programs["uname"] = "echo Linux"
	programs["id"] = "echo " + user
	programs["go"] = "echo compiler"
	programs["compiler"] = `test -e "$INSTALLED"`
	programs["pkg-config"] = "exit 1"
	for name, script := range programs {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	setup := exec.Command("bash", filepath.Join(root, "scripts", "setup.sh"), "build")
	setup.Env = []string{"PATH=" + bin, "INSTALLED=" + filepath.Join(bin, "installed")}
	output, err := setup.CombinedOutput()
	return string(output), err
}

func TestSetupInstallsWhatIsMissing(t *testing.T) {
	for manager, want := range map[string]string{"apt-get": "libgl-dev", "dnf": "mesa-libGL-devel", "pacman": "libglvnd", "zypper": "Mesa-libGL-devel"} {
		output, err := runSetup(t, "0", map[string]string{manager: `echo "called with $*"; : >"$INSTALLED"`})
		_, calls, _ := strings.Cut(output, "called with")
		if err != nil || !strings.Contains(output, "a C++ compiler") || !strings.Contains(calls, want) {
			t.Errorf("%s: %v\n%s", manager, err, output)
		}
	}
}

func TestSetupPrintsTheCommandThatItCannotRun(t *testing.T) {
	output, err := runSetup(t, "1000", map[string]string{"dnf": "echo called"})
	if err == nil || strings.Contains(output, "called") || !strings.Contains(output, "sudo dnf install -y gcc glibc-devel gcc-c++") {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestSetupFailsWhenInstallingDidNotHelp(t *testing.T) {
	output, err := runSetup(t, "0", map[string]string{"apt-get": "true"})
	if err == nil || !strings.Contains(output, "still missing") {
		t.Errorf("%v\n%s", err, output)
	}
}

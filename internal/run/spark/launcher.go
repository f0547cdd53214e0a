package spark

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// launcher finds one of Spark's scripts.
func launcher(name string) (string, error) {
	if home := os.Getenv("SPARK_HOME"); home != "" {
		path, err := exec.LookPath(filepath.Join(home, "bin", name))
		if err != nil {
			return "", fmt.Errorf("SPARK_HOME is %s, which has no bin/%s; set it to the folder of Spark 4", home, name)
		}
		return filepath.Abs(path)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("cannot find Spark's launcher, %s; install Spark 4, and set SPARK_HOME to its folder or put its bin folder on PATH", name)
	}
	return path, nil
}

// reach tries a standalone master first, because Spark takes a minute to give up on one.
func reach(ctx context.Context, master string) error {
	addresses, standalone := strings.CutPrefix(master, "spark://")
	if !standalone {
		return nil
	}
	dialer, reason := net.Dialer{Timeout: 5 * time.Second}, "does not answer"
	for address := range strings.SplitSeq(addresses, ",") {
		if _, _, err := net.SplitHostPort(address); err != nil {
			return fmt.Errorf("the Spark master %s has no port; write it as spark://HOST:7077", master)
		}
		conn, err := dialer.DialContext(ctx, "tcp", address)
		if err == nil {
			return conn.Close()
		}
		if _, unknown := errors.AsType[*net.DNSError](err); unknown {
			reason = "is on an unknown host"
		} else if strings.Contains(err.Error(), "refused") {
			reason = "refused the connection"
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("the Spark master %s %s; start it, or correct --master or the scenario's master", master, reason)
}

func fileURI(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// hadoopPath names a local file so that a cluster does not look in its default file system. Hadoop takes it unescaped.
func hadoopPath(path string) string {
	return "file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/")
}

package spark

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

const eventsFolder = "events"

var endMarks = regexp.MustCompile(`millrace\.end\.\d+`)

// usage is what Spark's tasks have reported.
type usage struct {
	records, read, written int64
	output                 int64            // the size of the part files
	memory                 map[string]int64 // the peak of each executor
}

// eventLog follows the file in which Spark tells what it does.
type eventLog struct {
	folder  string
	file    *os.File
	reader  *bufio.Reader
	partial []byte
	reached string // the last script's end mark that has been seen
	usage
}

type taskEnd struct {
	End  struct{ Reason string } `json:"Task End Reason"`
	Task struct {
		Executor string `json:"Executor ID"`
	} `json:"Task Info"`
	Memory struct {
		Heap    int64 `json:"JVMHeapMemory"`
		OffHeap int64 `json:"JVMOffHeapMemory"`
	} `json:"Task Executor Metrics"`
	Metrics struct {
		Spilled int64 `json:"Disk Bytes Spilled"`
		Input   struct {
			Records int64 `json:"Records Read"`
		} `json:"Input Metrics"`
		Output struct {
			Bytes int64 `json:"Bytes Written"`
		} `json:"Output Metrics"`
		ShuffleIn struct {
			Local  int64 `json:"Local Bytes Read"`
			Remote int64 `json:"Remote Bytes Read"`
		} `json:"Shuffle Read Metrics"`
		ShuffleOut struct {
			Bytes int64 `json:"Shuffle Bytes Written"`
		} `json:"Shuffle Write Metrics"`
	} `json:"Task Metrics"`
}

// follow takes in the events so far.
func (l *eventLog) follow() {
	if l.file == nil && !l.open() {
		return
	}
	for {
		piece, err := l.reader.ReadBytes('\n')
		if l.partial = append(l.partial, piece...); err != nil {
			return
		}
		var end taskEnd
		if bytes.HasPrefix(l.partial, []byte(`{"Event":"SparkListenerTaskEnd"`)) && json.Unmarshal(l.partial, &end) == nil {
			l.add(&end)
		}
		if mark := endMarks.Find(l.partial); mark != nil {
			l.reached = string(mark)
		}
		l.partial = l.partial[:0]
	}
}

func (l *eventLog) open() bool {
	entries, _ := os.ReadDir(l.folder) // without a log there are no measures
	for _, entry := range entries {
		if entry.Name()[0] == '.' {
			continue
		}
		if file, err := os.Open(filepath.Join(l.folder, entry.Name())); err == nil {
			l.file, l.reader = file, bufio.NewReader(file)
			return true
		}
	}
	return false
}

func (l *eventLog) add(end *taskEnd) {
	m := &end.Metrics
	l.records += m.Input.Records
	l.read += m.ShuffleIn.Local + m.ShuffleIn.Remote + m.Spilled
	l.written += m.Output.Bytes + m.ShuffleOut.Bytes + m.Spilled
	if end.End.Reason == "Success" {
		l.output += m.Output.Bytes
	}
	if l.memory == nil {
		l.memory = map[string]int64{}
	}
	l.memory[end.Task.Executor] = max(l.memory[end.Task.Executor], end.Memory.Heap+end.Memory.OffHeap)
}

// catchUp waits briefly for the event with a mark, since Spark writes its log a moment after the fact.
func (l *eventLog) catchUp(mark string) bool {
	for range 100 {
		if l.follow(); l.reached == mark {
			return true
		}
		if l.file == nil {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	return false
}

func (l *eventLog) close() {
	if l.file != nil {
		_ = l.file.Close()
	}
}

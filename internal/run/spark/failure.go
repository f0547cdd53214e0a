package spark

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/words"
)

const starvedSign = "Initial job has not accepted any resources"

// symptom is a sign in Spark's output, and what to tell the user. MASTER stands for the master.
type symptom struct {
	sign *regexp.Regexp
	cure string
	// fatal says that Spark would go on trying for minutes, or that the application is gone.
	fatal bool
}

var symptoms = []symptom{
	{sign: regexp.MustCompile(`JAVA_HOME is not set|bin/java: No such file|java: (command )?not found`),
		cure: "Spark needs Java 17 or later and cannot find it; install Java, and set JAVA_HOME to its folder"},
	{sign: regexp.MustCompile(`UnsupportedClassVersionError`), cure: "this Java is too old for Spark; set JAVA_HOME to Java 17 or later"},
	{sign: regexp.MustCompile(`Failed to load (main )?class.*SparkSQLCLIDriver|build Spark with -Phive`),
		cure: "this Spark was built without spark-sql; set SPARK_HOME to a full distribution"},
	{sign: regexp.MustCompile(`Syntax error at or near 'EXECUTE'|UNRESOLVED_ROUTINE`), cure: "this Spark is too old; set SPARK_HOME to Spark 4"},
	{sign: regexp.MustCompile(`HADOOP_CONF_DIR or YARN_CONF_DIR must be set`),
		cure: "Spark does not know where YARN is; set HADOOP_CONF_DIR to the folder of the cluster's configuration"},
	{sign: regexp.MustCompile(`Must specify the executor container image`),
		cure: "Kubernetes needs an image; set spark.kubernetes.container.image in Spark's spark-defaults.conf"},
	{sign: regexp.MustCompile(`All masters are unresponsive|Retrying connect to server: .*Already tried 9 time`), fatal: true,
		cure: "the Spark master MASTER does not answer; start it, or correct --master or the scenario's master"},
	{sign: regexp.MustCompile(`Master removed our application|Application has been killed|YARN application has exited unexpectedly`), fatal: true,
		cure: "the Spark master MASTER has ended the application; see that the cluster is up, and run again"},
	{sign: regexp.MustCompile(`waiting for master to reconnect|stopped SparkContext|SparkContext (was|has been) shut ?down`), fatal: true,
		cure: "the connection to the Spark master MASTER was lost; see that it is running, and run again"},
	{sign: regexp.MustCompile(`OutOfMemoryError|UNABLE_TO_ACQUIRE_MEMORY|Not enough memory to build`),
		cure: "Spark ran out of memory; raise spark.executor.memory, or spark.driver.memory for a local master, in the scenario's conf"},
	{sign: regexp.MustCompile(`No space left on device`), cure: "a disk that Spark writes to is full"},
	{sign: regexp.MustCompile(`No FileSystem for scheme|ClassNotFoundException: Class org.apache.hadoop.fs`),
		cure: "Spark has no connector for that file system; add its jar to Spark's jars folder"},
	{sign: regexp.MustCompile(`FAILED_READ_FILE.FILE_NOT_EXIST`),
		cure: "a worker cannot find a file; on a cluster, use a folder that every machine has at the same path, or a URI such as hdfs://"},
	{sign: regexp.MustCompile(`ExecutorLostFailure`), cure: "Spark lost its workers; see that they are running and have memory enough, and run again"},
}

func isFatal(line string) bool {
	isNews := !strings.HasPrefix(line, rowMark) && !strings.HasPrefix(line, "\t")
	return isNews && slices.ContainsFunc(symptoms, func(s symptom) bool { return s.fatal && s.sign.MatchString(line) })
}

var (
	classified = regexp.MustCompile(`\[[A-Z][A-Z_0-9.]+\] (.+?)(?: SQLSTATE.*)?$`)
	thrown     = regexp.MustCompile(`(?:Exception|Error): (.+)$`)
	javaNames  = regexp.MustCompile(`(?:[a-z]\w*\.)+\w*(?:Exception|Error):? ?`)
)

// failure words what Spark said, and keeps its log. Gone says that Spark has ended or is given up.
func (s *shell) failure(said []string, gone bool) error {
	all := strings.Join(said, "\n")
	if strings.Contains(all, expr.ErrSumTooLarge.Error()) && strings.Contains(all, "USER_RAISED_EXCEPTION") {
		return expr.ErrSumTooLarge
	}
	s.keepLog = true
	return fmt.Errorf("%s. Spark's log is %s", strings.ReplaceAll(diagnose(said, all, gone), "MASTER", s.master), s.log.Name())
}

func diagnose(said []string, all string, gone bool) string {
	for _, symptom := range symptoms {
		if symptom.sign.MatchString(all) {
			return symptom.cure
		}
	}
	cause := causeIn(said)
	switch {
	case gone && strings.Count(all, starvedSign) >= starvedWarnings:
		return "no worker of MASTER has taken the work; start one, or lower spark.executor.memory and spark.executor.cores"
	case gone && cause == "":
		return "Spark ended without a word; see that it was not killed for its memory, and run again"
	case gone:
		return "Spark ended: " + cause
	case cause == "":
		return "Spark failed"
	}
	return "Spark failed: " + cause
}

// causeIn picks the one sentence of an error out of its stack trace.
func causeIn(said []string) string {
	for _, pattern := range []*regexp.Regexp{classified, thrown} {
		for _, line := range slices.Backward(said) {
			if found := pattern.FindStringSubmatch(line); found != nil && !strings.Contains(line, "FileNotFoundException: File ") {
				return words.Clip(strings.TrimRight(javaNames.ReplaceAllString(found[1], ""), ". "), 300)
			}
		}
	}
	return ""
}

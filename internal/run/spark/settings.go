package spark

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

var (
	masters = regexp.MustCompile(`^(local(\[(\*|[1-9]\d*)(, ?\d+)?\])?|yarn|(spark|k8s)://\S+)$`)

	// tunable is the properties that a scenario may set. They size and place the work; none loads code,
	// names a file or changes what a query means.
	tunable = regexp.MustCompile(`^spark\.(` + strings.Join([]string{
		`(driver|executor)\.(memory|memoryOverhead|memoryOverheadFactor|cores)`, `executor\.instances`, `cores\.max`, `task\.(cpus|maxFailures)`,
		`driver\.(maxResultSize|host|port|bindAddress)`, `blockManager\.port`, `network\.timeout`, `locality\.wait`, `app\.name`,
		`default\.parallelism`, `speculation(\.\w+)?`, `dynamicAllocation\.[\w.]+`, `memory\.(fraction|storageFraction|offHeap\.(enabled|size))`,
		`shuffle\.(compress|service\.enabled)`, `ui\.(enabled|port)`, `yarn\.(queue|tags|priority|am\.(memory|cores))`,
		`kubernetes\.(namespace|executor\.(request|limit)\.cores)`, `sql\.(shuffle\.partitions|autoBroadcastJoinThreshold|broadcastTimeout)`,
		`sql\.adaptive\.(enabled|advisoryPartitionSizeInBytes|autoBroadcastJoinThreshold|(coalescePartitions|skewJoin)\.\w+)`,
		`sql\.files\.(maxPartitionBytes|openCostInBytes|(min|max)PartitionNum)`, `sql\.parquet\.compression\.codec`,
		`sql\.codegen\.(wholeStage|factoryMode)`, `sql\.inMemoryColumnarStorage\.(compressed|batchSize)`, `sql\.leafNodeDefaultParallelism`,
	}, "|") + `)$`)
	plainValue = regexp.MustCompile(`^[\w .,:/*+-]+$`)
)

func masterOf(settings plan.Engines) string { return cmp.Or(settings.Master, "local[*]") }

func isLocal(master string) bool { return strings.HasPrefix(master, "local") }

// Vet says why Spark cannot be started with these settings.
func Vet(settings plan.Engines) error {
	if master := masterOf(settings); !masters.MatchString(master) {
		return fmt.Errorf("%q is not a Spark master; write local[*], spark://HOST:7077, yarn or k8s://https://HOST:PORT", master)
	}
	for _, name := range slices.Sorted(maps.Keys(settings.Conf)) {
		if !tunable.MatchString(name) {
			return fmt.Errorf("a scenario may not set %s, as its conf only sizes and places the work; put it in Spark's spark-defaults.conf", name)
		}
		if !plainValue.MatchString(settings.Conf[name]) {
			return fmt.Errorf("%q is not a value for %s; write a number, a size or a name", settings.Conf[name], name)
		}
	}
	return nil
}

// arguments returns what spark-sql is started with, in its working folder.
func arguments(settings plan.Engines, folder string) []string {
	master := masterOf(settings)
	conf := map[string]string{
		"spark.app.name": "Millrace",
		"spark.sql.inMemoryColumnarStorage.compressed": "false",
		// Or a small table that is cached after a shuffle keeps its 200 partitions.
		"spark.sql.optimizer.canChangeCachedPlanOutputPartitioning": "true",
	}
	if isLocal(master) {
		maps.Copy(conf, map[string]string{
			"spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1",
			"spark.sql.shuffle.partitions": strconv.Itoa(2 * runtime.NumCPU()),
		})
	}
	maps.Copy(conf, settings.Conf)
	maps.Copy(conf, map[string]string{
		"spark.sql.catalogImplementation": "in-memory",
		"spark.sql.warehouse.dir":         fileURI(folder + "/warehouse"),
		"spark.sql.cli.print.header":      "false",
		"spark.ui.showConsoleProgress":    "false",

		"spark.sql.caseSensitive":                     "false",
		"spark.sql.files.ignoreCorruptFiles":          "false",
		"spark.sql.files.ignoreMissingFiles":          "false",
		"spark.sql.files.maxRecordsPerFile":           "0",
		"spark.sql.legacy.javaCharsets":               "true",
		"spark.sql.legacy.storeAnalyzedPlanForView":   "true", // or each use of a view would analyse its text again
		"spark.sql.parquet.datetimeRebaseModeInRead":  "CORRECTED",
		"spark.sql.parquet.datetimeRebaseModeInWrite": "CORRECTED",
		"spark.sql.parquet.outputTimestampType":       "TIMESTAMP_MICROS",
		"spark.sql.constraintPropagation.enabled":     "false", // its cost grows steeply with a chain of projections

		// A write does not recognise a cached view that has a WITH in its plan, and would compute it again.
		"spark.sql.legacy.inlineCTEInCommands": "true",
		// Java never compiles a longer method, so Spark had better cut it up.
		"spark.sql.codegen.hugeMethodLimit": "8000",

		// Progress and measures come from the event log.
		"spark.eventLog.enabled":                 "true",
		"spark.eventLog.dir":                     fileURI(folder + "/" + eventsFolder),
		"spark.eventLog.compress":                "false",
		"spark.eventLog.rolling.enabled":         "false",
		"spark.eventLog.buffer.kb":               "1",
		"spark.executor.metrics.pollingInterval": "200ms",
		"spark.sql.ui.explainMode":               "simple",
		"spark.sql.maxPlanStringLength":          "2000",
	})
	for _, setting := range expr.SparkSettings() {
		conf[setting.Name] = setting.Value
	}
	args := []string{"--master", master, "--deploy-mode", "client"}
	for _, name := range slices.Sorted(maps.Keys(conf)) {
		args = append(args, "--conf", name+"="+conf[name])
	}
	// Hive's shell would make these in the shared temporary folder.
	for _, name := range []string{"hive.exec.local.scratchdir", "hive.downloaded.resources.dir"} {
		args = append(args, "--hiveconf", name+"="+folder+"/"+name)
	}
	return args
}

package kinds

// PostgresSettings are the keys of engines.postgres.
var PostgresSettings = []Setting{
	{Key: "connection", Label: "Server", Type: ConnectionName, Help: "The postgres connection whose server does the work. Without it, the one that the process writes, or else reads."},
}

// SparkSettings are the keys of engines.spark.
var SparkSettings = []Setting{
	{Key: "master", Label: "Master", Type: Words, Help: "Spark's master, such as spark://host:7077 or yarn. Without it, local[*]."},
	{Key: "conf", Label: "Properties", Type: NamedValues, Help: "Spark's properties, such as {spark.executor.memory: 4g}."},
}

// EngineSettings are the keys of a scenario's engines.
var EngineSettings = []Setting{
	{Key: "postgres", Label: "PostgreSQL", Type: Nested, Fields: PostgresSettings, Help: "For `run --engine postgres`."},
	{Key: "spark", Label: "Spark", Type: Nested, Fields: SparkSettings, Help: "For `run --engine spark`."},
}

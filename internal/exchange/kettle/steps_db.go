package kettle

// dbSteps read and write databases.
var dbSteps = []stepType{
	{names: []string{"TableInput"}, becomes: "input; a lookup when it takes arguments", convert: tableInput, gives: queryColumns},
	{names: []string{"DBJoin"}, becomes: "lookup", convert: databaseJoin, gives: queryColumns},
	{names: []string{"DBLookup"}, becomes: "lookup", convert: databaseLookup},
	{names: []string{"TableOutput", "VerticaBulkLoader"}, becomes: "output", convert: tableOutput},
	{names: []string{"PGBulkLoader", "MySQLBulkLoader", "OraBulkLoader", "GPBulkLoader", "MonetDBBulkLoader"}, becomes: "output", convert: bulkLoader},
	{names: []string{"InsertUpdate"}, becomes: "output (upsert)", convert: insertUpdate},
	{names: []string{"Update"}, becomes: "output (update)", convert: updateRows},
	{names: []string{"Delete"}, becomes: "output (delete)", convert: deleteRows},
	{names: []string{"SynchronizeAfterMerge"}, becomes: "route and outputs", convert: synchronize},
	{names: []string{"CombinationLookup"}, becomes: "lookup, sequence and output", convert: combinationLookup, ordered: true},
	{names: []string{"DimensionLookup"}, becomes: "lookup, sequence and outputs", convert: dimensionLookup, ordered: true},
	{names: []string{"ExecSQL"}, becomes: "the mode replace, when it empties a table that the file writes", convert: executeSQL},
}

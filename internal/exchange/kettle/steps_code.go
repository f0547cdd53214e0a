package kettle

var codeSteps = []stepType{
	{names: []string{"Formula"}, becomes: "derive", convert: formulas, gives: computedFields},
	{names: []string{"GetVariable"}, becomes: "derive from parameters", convert: getVariables, gives: listedFields},
	{names: []string{"SetVariable"}, becomes: "opaque", convert: setVariables},
	{names: []string{"SystemInfo"}, becomes: "derive, for times and arguments", convert: systemInfo, gives: systemFields},
	{names: []string{"Janino"}, becomes: "derive, for constants and copies", convert: javaExpressions, gives: computedFields},
	{names: []string{"JavaFilter"}, becomes: "filter, for plain tests", convert: javaFilter},
	{names: []string{"ScriptValueMod"}, becomes: "derive, for constants and copies", convert: javaScript, gives: scriptFields},
	{names: []string{"Mapping", "SimpleMapping"}, becomes: "the steps of its file", convert: mapping},
	{names: []string{"MappingInput"}, becomes: "select, or input without a caller", convert: mappingInput, gives: listedFields},
	{names: []string{"MappingOutput"}, becomes: "select", convert: passOn},
	{names: []string{"RowsToResult"}, becomes: "output to a file", convert: rowsToResult},
	{names: []string{"RowsFromResult"}, becomes: "input of that file", convert: rowsFromResult, gives: listedFields},
}

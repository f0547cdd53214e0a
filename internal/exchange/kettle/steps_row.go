package kettle

// rowSteps work on one row at a time.
var rowSteps = []stepType{
	{names: []string{"SelectValues"}, becomes: "select, derive", convert: selectValues},
	{names: []string{"FilterRows"}, becomes: "filter", convert: filterRows},
	{names: []string{"SwitchCase"}, becomes: "route", convert: switchCase},
	{names: []string{"Calculator"}, becomes: "derive", convert: calculator, gives: calculatorGives},
	{names: []string{"Constant"}, becomes: "derive", convert: addConstants, gives: listedFields},
	{names: []string{"ValueMapper"}, becomes: "derive", convert: valueMapper},
	{names: []string{"NumberRange"}, becomes: "derive", convert: numberRange},
	{names: []string{"IfNull"}, becomes: "derive", convert: ifNull},
	{names: []string{"NullIf"}, becomes: "derive", convert: nullIf},
	{names: []string{"Coalesce"}, becomes: "derive", convert: coalesceFields},
	{names: []string{"SetValueField"}, becomes: "derive", convert: copyValueField},
	{names: []string{"SetValueConstant"}, becomes: "derive", convert: overwriteWithConstant},
	{names: []string{"StringOperations"}, becomes: "derive", convert: stringOperations},
	{names: []string{"StringCut"}, becomes: "derive", convert: stringCut},
	{names: []string{"ReplaceString"}, becomes: "derive", convert: replaceString},
	{names: []string{"RegexEval"}, becomes: "derive", convert: regexEval, gives: listedFields},
	{names: []string{"ConcatFields"}, becomes: "derive", convert: concatFields},
	{names: []string{"FieldSplitter"}, becomes: "derive, select", convert: fieldSplitter, gives: listedFields},
	{names: []string{"SplitFieldToRows3", "SplitFieldToRows"}, becomes: "split", convert: splitFieldToRows, ordered: true},
	{names: []string{"CheckSum"}, becomes: "derive", convert: checkSum},
	{names: []string{"Validator"}, becomes: "filter", convert: validator, side: validatorSources},
	{names: []string{"StepMetastructure", "TransformMetaStructure"}, becomes: "input", convert: metaStructure},
}

func listedFields(s *step) (columns []column) {
	for _, o := range s.each("fields/field") {
		columns = append(columns, s.typedField(o))
	}
	return columns
}

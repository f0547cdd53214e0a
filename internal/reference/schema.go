package reference

import (
	"encoding/json"
	"slices"

	"millrace/internal/factor"
	"millrace/internal/kinds"
	"millrace/internal/measure"
)

// schema is the part of JSON Schema (draft 7) that the scenario file needs.
type schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Ref         string             `json:"$ref,omitempty"`
	Definitions map[string]*schema `json:"definitions,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        []string           `json:"type,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Others      *schema            `json:"additionalProperties,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	AnyOf       []*schema          `json:"anyOf,omitempty"`
	AllOf       []*schema          `json:"allOf,omitempty"`
	If          *schema            `json:"if,omitempty"`
	Then        *schema            `json:"then,omitempty"`
	Not         *schema            `json:"not,omitempty"`
}

// scalar admits what YAML makes of any unquoted word.
func scalar() *schema { return &schema{Type: []string{"string", "number", "boolean", "null"}} }

func mapOf(values *schema) *schema { return &schema{Type: []string{"object"}, Others: values} }

func listOf(items *schema) *schema { return &schema{Type: []string{"array"}, Items: items} }

func object(settings ...[]kinds.Setting) *schema {
	s := mapOf(&schema{Not: &schema{}})
	s.Properties = map[string]*schema{}
	for _, setting := range slices.Concat(settings...) {
		s.Properties[setting.Key] = schemaOf(setting)
		s.Properties[setting.Key].Description = setting.Help
		if setting.Required && setting.When.Key == "" {
			s.Required = append(s.Required, setting.Key)
		}
	}
	return s
}

func schemaOf(setting kinds.Setting) *schema {
	switch {
	case setting.Type == kinds.Steps:
		return mapOf(&schema{Ref: "#/definitions/step"})
	case setting.Type == kinds.NextSteps:
		return &schema{AnyOf: []*schema{listOf(scalar()), scalar()}}
	case setting.Type == kinds.Branches:
		branch := &schema{AnyOf: []*schema{object(kinds.BranchSettings), scalar()}}
		return &schema{AnyOf: []*schema{listOf(branch), branch}}
	case setting.Type == kinds.Nested:
		return object(setting.Fields)
	case setting.Type == kinds.Flag || slices.Contains(setting.Choices, "true"):
		return &schema{Type: []string{"boolean"}}
	case setting.Type == kinds.Choice:
		return &schema{Enum: setting.Choices}
	case setting.Type == kinds.Integer:
		return &schema{Type: []string{"integer"}}
	case setting.Key == "columns" && setting.Type == kinds.Custom:
		return mapOf(&schema{AnyOf: []*schema{{Type: []string{"string"}}, object(kinds.ColumnSettings)}})
	case setting.Type == kinds.NestedList || setting.Type == kinds.Custom && setting.Fields != nil:
		return &schema{AnyOf: []*schema{listOf(object(setting.Fields)), object(setting.Fields)}}
	case setting.Type == kinds.Custom:
		return listOf(&schema{AnyOf: []*schema{listOf(scalar()), scalar()}})
	case setting.IsMapping():
		return mapOf(scalar())
	case setting.IsList():
		return &schema{AnyOf: []*schema{listOf(scalar()), scalar()}}
	}
	return scalar()
}

// oneOf is a task, a step or an adapter, whose kind says which settings it has.
func oneOf(all []*kinds.Kind, names []string) *schema {
	part := &schema{Type: []string{"object"}, Required: []string{"kind"}, Properties: map[string]*schema{"kind": {Enum: names}}}
	for _, kind := range all {
		named, settings := &schema{Enum: []string{kind.Name}, Description: kind.Help}, object(kind.Settings, kinds.Common)
		settings.Properties["kind"] = named
		part.AllOf = append(part.AllOf, &schema{If: &schema{Required: part.Required, Properties: map[string]*schema{"kind": named}}, Then: settings})
	}
	return part
}

// Schema returns the JSON Schema of a scenario file, for editors.
func Schema() ([]byte, error) {
	process := object(kinds.Common)
	process.Properties["tasks"] = mapOf(oneOf(kinds.Known, append(kinds.Names(), kinds.Opaque)))
	group := object(kinds.Common)
	group.Properties["tasks"] = &schema{AnyOf: []*schema{listOf(scalar()), scalar()}}
	process.Properties["notes"], process.Properties["groups"] = mapOf(scalar()), mapOf(group)

	goal := object(factor.GoalSettings, kinds.Common)
	goal.Properties["factors"] = mapOf(object(factor.Settings, kinds.Common))
	for _, m := range measure.All { // the reports spell the counts in capitals
		if named := goal.Properties["factors"].Others.Properties["measure"]; !slices.Contains(named.Enum, m.Key) {
			named.Enum = append(slices.Clip(named.Enum), m.Key)
		}
	}

	root := object()
	root.Dialect, root.Title, root.Required = "http://json-schema.org/draft-07/schema#", "Millrace scenario", []string{"millrace"}
	root.Properties = map[string]*schema{
		"millrace":    {Type: []string{"integer"}, Description: "The version of the file's format: 1."},
		"name":        scalar(),
		"note":        scalar(),
		"params":      mapOf(scalar()),
		"connections": mapOf(object(kinds.ConnectionSettings, kinds.Common)),
		"stores":      mapOf(object(kinds.StoreSettings, kinds.Common)),
		"processes":   mapOf(process),
		"goals":       mapOf(goal),
		"layout":      mapOf(&schema{}),
	}
	root.Properties["engines"] = object(kinds.EngineSettings)
	root.Properties["stakeholders"] = mapOf(object(kinds.StakeholderSettings, kinds.Common))
	root.Properties["concepts"] = mapOf(object(kinds.ConceptSettings, kinds.Common))
	root.Properties["roles"] = mapOf(object(kinds.RoleSettings, kinds.Common))
	root.Properties["control"] = schemaOf(kinds.Setting{Type: kinds.Steps})
	events := object(kinds.EventsSettings)
	events.Properties[kinds.AdaptersKey] = mapOf(oneOf(kinds.AllAdapters, kinds.AdapterNames()))
	events.Properties[kinds.ETLetsKey] = mapOf(object(kinds.ETLet.Settings, kinds.Common))
	events.Properties[kinds.EvaluatorsKey] = mapOf(object(kinds.Evaluator.Settings, kinds.Common))
	root.Properties["events"] = events
	root.Definitions = map[string]*schema{"step": oneOf(kinds.KnownSteps, append(kinds.StepNames(), kinds.Opaque))}
	text, err := json.MarshalIndent(root, "", " ")
	return append(text, '\n'), err
}

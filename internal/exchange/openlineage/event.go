// Package openlineage describes a design, or one of its runs, as OpenLineage events. It sends nothing anywhere.
package openlineage

import (
	"encoding/json"
	"io"
	"time"
)

const (
	producer = "urn:millrace"
	spec     = "https://openlineage.io/spec/"
)

// Event is a JobEvent or, when it has a Run, a RunEvent.
type Event struct {
	Type      string    `json:"eventType,omitempty"`
	Time      time.Time `json:"eventTime"`
	Producer  string    `json:"producer"`
	SchemaURL string    `json:"schemaURL"`
	Run       *run      `json:"run,omitempty"`
	Job       name      `json:"job"`
	Inputs    []dataset `json:"inputs,omitempty"`
	Outputs   []dataset `json:"outputs,omitempty"`
}

// Write gives each event a line of JSON.
func Write(w io.Writer, events []Event) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, event := range events {
		if err := encoder.Encode(event); err != nil {
			return err
		}
	}
	return nil
}

func schemaOf(event string) string { return spec + "2-0-2/OpenLineage.json#/$defs/" + event }

// name identifies a job or a dataset.
type name struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

type facet struct {
	Producer  string `json:"_producer"`
	SchemaURL string `json:"_schemaURL"`
}

func facetOf(version, kind string) facet {
	return facet{producer, spec + "facets/" + version + "/" + kind + ".json#/$defs/" + kind}
}

type run struct {
	ID     string `json:"runId"`
	Facets struct {
		Parent *parentFacet `json:"parent,omitempty"`
		Error  *errorFacet  `json:"errorMessage,omitempty"`
	} `json:"facets,omitzero"`
}

type parentFacet struct {
	facet
	Run run  `json:"run"`
	Job name `json:"job"`
}

type errorFacet struct {
	facet
	Message  string `json:"message"`
	Language string `json:"programmingLanguage"`
}

type dataset struct {
	name
	Facets struct {
		Schema  *schemaFacet  `json:"schema,omitempty"`
		Lineage *lineageFacet `json:"columnLineage,omitempty"`
	} `json:"facets,omitzero"`
	InputFacets struct {
		Statistics *statisticsFacet `json:"inputStatistics"`
	} `json:"inputFacets,omitzero"`
	OutputFacets struct {
		Statistics *statisticsFacet `json:"outputStatistics"`
	} `json:"outputFacets,omitzero"`
}

type schemaFacet struct {
	facet
	Fields []field `json:"fields"`
}

type field struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

type lineageFacet struct {
	facet
	Fields map[string]origin `json:"fields"`
}

type origin struct {
	Inputs []inputField `json:"inputFields"`
}

type inputField struct {
	name
	Field           string           `json:"field"`
	Transformations []transformation `json:"transformations"`
}

type transformation struct {
	Type        string `json:"type"`
	Description string `json:"description"`
}

type statisticsFacet struct {
	facet
	Rows int64 `json:"rowCount"`
}

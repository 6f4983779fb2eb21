package openlineage

import (
	"encoding/json"
	"math"
	"strconv"
)

// The types below are the parts of the specification's JSON that Headwater reads. A nil facet was not sent.

type wireEvent struct {
	EventType string        `json:"eventType"`
	EventTime string        `json:"eventTime"`
	Run       *wireRun      `json:"run"`
	Job       *wireJob      `json:"job"`
	Inputs    []wireDataset `json:"inputs"`
	Outputs   []wireDataset `json:"outputs"`
	Dataset   *wireDataset  `json:"dataset"`
}

type wireName struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

type wireRun struct {
	RunID  string `json:"runId"`
	Facets struct {
		Parent       *parentFacet `json:"parent"`
		ParentRun    *parentFacet `json:"parentRun"` // As older Airflow integrations call it.
		ErrorMessage *struct {
			Message string `json:"message"`
		} `json:"errorMessage"`
		ExtractionError *struct {
			FailedTasks count `json:"failedTasks"`
		} `json:"extractionError"`
		Engine struct {
			Name text `json:"name"`
		} `json:"processing_engine"`
	} `json:"facets"`
}

type parentFacet struct {
	Run struct {
		RunID string `json:"runId"`
	} `json:"run"`
	Job wireName `json:"job"`
}

type wireJob struct {
	wireName
	Facets struct {
		aboutFacets
		SQL     *sqlFacet        `json:"sql"`
		Lineage *jobLineageFacet `json:"lineage"`
		Type    struct {
			Integration text `json:"integration"`
		} `json:"jobType"`
	} `json:"facets"`
}

type wireDataset struct {
	wireName
	Facets struct {
		aboutFacets
		statisticsFacets // Early producers put them here.
		assertionFacets
		Schema        *schemaFacet        `json:"schema"`
		Type          *typeFacet          `json:"datasetType"`
		Symlinks      *symlinksFacet      `json:"symlinks"`
		Lifecycle     *lifecycleFacet     `json:"lifecycleStateChange"`
		ColumnLineage *columnLineageFacet `json:"columnLineage"`
		Lineage       *lineageFacet       `json:"lineage"`
	} `json:"facets"`
	InputFacets  useFacets `json:"inputFacets"`
	OutputFacets useFacets `json:"outputFacets"`
}

// useFacets say what one run found in a dataset, or did to it.
type useFacets struct {
	statisticsFacets
	assertionFacets
}

// deletable is part of every job facet and dataset facet.
type deletable struct {
	Deleted bool `json:"_deleted"`
}

// aboutFacets are the same on a job and on a dataset.
type aboutFacets struct {
	Documentation *struct {
		deletable
		Description string `json:"description"`
	} `json:"documentation"`
	Tags      *tagsFacet      `json:"tags"`
	Ownership *ownershipFacet `json:"ownership"`
}

type tagsFacet struct {
	deletable
	Tags []wireTag `json:"tags"`
}

type wireTag struct {
	Key   text   `json:"key"`
	Value text   `json:"value"`
	Field string `json:"field"`
}

// UnmarshalJSON also takes a bare word, which producers sent before the facet was specified.
func (t *wireTag) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return t.Key.UnmarshalJSON(data)
	}
	type plain wireTag
	return json.Unmarshal(data, (*plain)(t))
}

type ownershipFacet struct {
	deletable
	Owners []struct {
		Name string `json:"name"`
		Type string `json:"type"`
	} `json:"owners"`
}

type sqlFacet struct {
	deletable
	Query   string `json:"query"`
	Dialect string `json:"dialect"`
}

type schemaFacet struct {
	deletable
	Fields []wireField `json:"fields"`
}

type wireField struct {
	Name        text        `json:"name"`
	Type        text        `json:"type"`
	Description string      `json:"description"`
	Position    count       `json:"ordinal_position"`
	Fields      []wireField `json:"fields"`
}

type typeFacet struct {
	deletable
	Type    string `json:"datasetType"`
	SubType string `json:"subType"`
}

type symlinksFacet struct {
	deletable
	Identifiers []struct {
		wireName
		Type string `json:"type"`
	} `json:"identifiers"`
}

type lifecycleFacet struct {
	deletable
	Change   string    `json:"lifecycleStateChange"`
	Previous *wireName `json:"previousIdentifier"`
}

type statisticsFacets struct {
	Input  *statisticsFacet `json:"inputStatistics"`
	Output *statisticsFacet `json:"outputStatistics"`
}

type statisticsFacet struct {
	Rows  count `json:"rowCount"`
	Bytes count `json:"size"`
	Files count `json:"fileCount"`
}

type columnLineageFacet struct {
	deletable
	Dataset []wireInput `json:"dataset"`
	Fields  map[string]struct {
		Inputs []wireInput `json:"inputFields"`
		Type   string      `json:"transformationType"`
	} `json:"fields"`
}

type lineageFacet struct {
	deletable
	Inputs []wireInput `json:"inputs"`
	Fields map[string]struct {
		Inputs []wireInput `json:"inputs"`
	} `json:"fields"`
}

type jobLineageFacet struct {
	deletable
	Entries []struct {
		wireEntity
		lineageFacet
	} `json:"entries"`
}

// wireEntity is a dataset or, in the lineage facet, possibly a job.
type wireEntity struct {
	wireName
	Type string `json:"type"`
}

type wireInput struct {
	wireEntity
	Field           text                 `json:"field"`
	Transformations []wireTransformation `json:"transformations"`
}

type wireTransformation struct {
	Type        string `json:"type"`
	Subtype     string `json:"subtype"`
	Description string `json:"description"`
	Masking     bool   `json:"masking"`
}

// text is a string in the specification. Any other value, such as an Avro union for a type or a number for a
// DataFrame's column, is taken as it is written.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || string(data) == "null" {
		return json.Unmarshal(data, (*string)(t))
	}
	*t = text(data)
	return nil
}

// count is an integer in the specification, and also comes in quotes or as 12.0. Anything else, like the -1 of
// database drivers, means that the amount is unknown.
type count struct{ value *int64 }

func (c *count) UnmarshalJSON(data []byte) error {
	var number text
	if err := number.UnmarshalJSON(data); err != nil {
		return err
	}
	if whole, err := strconv.ParseInt(string(number), 10, 64); err == nil && whole >= 0 {
		c.value = &whole
	} else if float, err := strconv.ParseFloat(string(number), 64); err == nil && float >= 0 && float < math.MaxInt64 {
		c.value = new(int64(float))
	}
	return nil
}

func (c count) orZero() int64 {
	if c.value == nil {
		return 0
	}
	return *c.value
}

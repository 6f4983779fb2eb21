package alert

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/headwater-catalog/headwater/internal/governance"
)

func TestWhatApprovalsLeaveUnapproved(t *testing.T) {
	hour := func(n float64) time.Time { return time.Unix(0, int64(n*float64(time.Hour))) }
	columns := Sensitivity{"phone": governance.Confidential, "card": governance.Secret}
	whole := Sensitivity{"": governance.Confidential}
	named := Read{At: hour(2), LastAt: hour(4), Columns: []string{"id", "phone"}}
	vague := Read{At: hour(2), LastAt: hour(4), MoreColumns: true}
	during := func(from, until float64, columns ...string) Approval {
		return Approval{columns, hour(from), hour(until)}
	}

	for name, c := range map[string]struct {
		labels    Sensitivity
		read      Read
		approvals []Approval
		want      []string
	}{
		"none":                         {columns, named, nil, []string{"phone"}},
		"the table":                    {columns, vague, []Approval{during(1, 5)}, nil},
		"the column":                   {columns, named, []Approval{during(1, 5, "phone")}, nil},
		"another column":               {columns, named, []Approval{during(1, 5, "card")}, []string{"phone"}},
		"unknown columns":              {columns, vague, []Approval{during(1, 5, "phone")}, []string{"card"}},
		"too late":                     {columns, named, []Approval{during(3, 5)}, []string{"phone"}},
		"within the same second":       {columns, named, []Approval{during(2.0001, 5)}, nil},
		"ended":                        {columns, named, []Approval{during(1, 4)}, []string{"phone"}},
		"renewed":                      {columns, named, []Approval{during(3, 5), during(1, 3)}, nil},
		"with a gap":                   {columns, named, []Approval{during(1, 2.5), during(3, 5)}, []string{"phone"}},
		"a labelled table":             {whole, named, []Approval{during(1, 5)}, nil},
		"all that was read of it":      {whole, named, []Approval{during(1, 5, "id"), during(1, 5, "phone")}, nil},
		"some of what was read of it":  {whole, named, []Approval{during(1, 5, "id")}, []string{""}},
		"some of it, and unknown ones": {whole, vague, []Approval{during(1, 5, "id")}, []string{""}},
	} {
		assert.Equal(t, c.want, slices.Sorted(maps.Keys(c.labels.reachedBy(c.read).without(c.approvals, c.read))), name)
	}
}

package examples

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/headwater-catalog/headwater/client"
)

// maskingPolicies leave the levels above INTERNAL without one, so whatever else is there is redacted.
var maskingPolicies = []struct {
	classification string
	mask           fields
}{
	{"email", fields{"method": "HASH"}},
	{"phone", fields{"method": "PARTIAL", "keepFirst": 3, "keepLast": 4}},
	{"postal_address", fields{"method": "GENERALIZE", "generalizeTo": "REGION"}},
	{"identity", fields{"method": "ENCRYPT"}},
	{"birth_date", fields{"method": "GENERALIZE", "generalizeTo": "YEAR"}},
	{"ip_address", fields{"method": "GENERALIZE", "generalizeTo": "NETWORK"}},
	{"credential", fields{"method": "NULLIFY"}},
}

// mask sets the policies and, where the live source is connected, makes a view and a copy in it.
func (c *curator) mask(ctx context.Context) {
	var data struct {
		Classifications []struct{ ID, Name string }
		MaskedOutputs   struct{ TotalCount int }
		Sources         []struct {
			Name         string
			ConnectedFor []string
		}
	}
	c.do(ctx, `{ classifications { id name } maskedOutputs { totalCount } sources { name connectedFor } }`, nil, &data)
	ids := map[string]string{}
	for _, classification := range data.Classifications {
		ids[classification.Name] = classification.ID
	}
	for _, policy := range maskingPolicies {
		c.change(ctx, "setMaskingPolicy", "SetMaskingPolicyInput", fields{"classification": ids[policy.classification], "mask": policy.mask})
	}
	c.change(ctx, "setMaskingPolicy", "SetMaskingPolicyInput", fields{"level": "INTERNAL", "mask": fields{"method": "CLEAR"}})

	for _, source := range data.Sources {
		if source.Name == LiveSource && slices.Contains(source.ConnectedFor, "WRITE") && data.MaskedOutputs.TotalCount == 0 {
			c.err = cmp.Or(c.err, maskLiveSource(ctx, c.client))
		}
	}
}

func maskLiveSource(ctx context.Context, c *client.Client) error {
	tickets, err := c.Dataset(ctx, LiveSource, "crm.public.tickets")
	if err != nil {
		return err
	}
	if _, err := c.CreateMaskedView(ctx, tickets, "tickets_masked"); err != nil {
		return err
	}
	const open = `mutation ($id: ID!) { setRowAudience(input: {dataset: $id, audience: EVERYONE}) { __typename } }`
	if err := c.Do(ctx, open, fields{"id": tickets.ID}, nil); err != nil {
		return err
	}
	contacts, err := c.Dataset(ctx, LiveSource, "crm.public.contacts")
	if err != nil {
		return err
	}
	// The security report then has a preview to list.
	if err := c.Do(ctx, `query ($id: ID!) { preview(dataset: $id) { __typename } }`, fields{"id": contacts.ID}, nil); err != nil {
		return err
	}
	made, err := c.CreateMaskedCopy(ctx, contacts, "contacts_for_tests", client.CopyOptions{})
	if err == nil && made.Error != "" {
		err = errors.New(made.Error)
	}
	return err
}

package governance

import (
	"context"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance/detect"
)

// starterSet has each classification after its parent.
var starterSet = []struct {
	name, parent string
	level        Level
	detector     detect.Detector
	description  string
}{
	{"personal", "", Confidential, "", "Anything about a person who can be identified"},
	{"contact", "personal", Confidential, "", "How to reach a person"},
	{"email", "contact", Confidential, detect.Email, "A person's mail address"},
	{"phone", "contact", Confidential, detect.Phone, "A phone number"},
	{"postal_address", "contact", Confidential, detect.PostalAddress, "Where a person lives or takes deliveries"},
	{"identity", "personal", Confidential, "", "Who a person is"},
	{"person_name", "identity", Confidential, detect.PersonName, "A person's name"},
	{"birth_date", "identity", Confidential, detect.BirthDate, "A date of birth"},
	{"national_id", "identity", Restricted, detect.ResidentID, "The number of an identity card"},
	{"ip_address", "personal", Internal, detect.IPAddress, "A device's address on a network"},
	{"financial", "", Internal, "", "Money and accounts"},
	{"bank_card", "financial", Restricted, detect.BankCard, "Any part of a payment card's number"},
	{"iban", "financial", Restricted, detect.IBAN, "An international bank account number"},
	{"credential", "", Secret, detect.Secret, "A password, a key or a token"},
}

// InstallStarterSet adds the usual classifications, and returns the ids of those that were missing. It changes none
// that exists.
func (s *Service) InstallStarterSet(ctx context.Context, tenant catalog.Tenant) (added []catalog.ClassificationID, err error) {
	err = s.editTree(ctx, tenant, func(t *tree) error {
		added = nil
		for _, entry := range starterSet {
			c := Classification{
				ID: catalog.NewClassificationID(tenant, entry.name), Name: entry.name, Description: entry.description,
				Level: entry.level, Rule: detect.Rule{Detector: entry.detector},
			}
			if _, exists := t.all[c.ID]; exists {
				continue
			}
			if entry.parent != "" {
				c.ParentID = catalog.NewClassificationID(tenant, entry.parent)
			}
			if err := t.save(ctx, c); err != nil {
				return err
			}
			added = append(added, c.ID)
		}
		return nil
	})
	return added, err
}

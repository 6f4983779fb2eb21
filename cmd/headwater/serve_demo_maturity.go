package main

import (
	"context"
	"fmt"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/maturity"
	"github.com/headwater-catalog/headwater/loaders"
	"github.com/headwater-catalog/headwater/resolvers"
)

// demoReviews is what the steward says to some of the admin's attestations, by their controls.
var demoReviews = map[string]struct {
	accept bool
	note   string
}{
	"PRA-1": {true, "The page is linked from the team's start page."},
	"STO-1": {true, "Both volumes show as encrypted."},
	"RES-1": {false, "The address works, but it is posted nowhere that the team would look."},
}

// loadDemoReviews has the steward answer what the admin attested and applied for, and leave the admin something to answer in
// turn. It does so once: while the admin's application is the only one, and waits.
func loadDemoReviews(ctx context.Context, services resolvers.Services) error {
	stores := services.Reads.Maturity
	applications, err := stores.Store.AssessmentPage(ctx, auth.DemoTenant, maturity.AssessmentFilter{}, maturity.Position{}, 2)
	if err != nil || len(applications) != 1 || applications[0].State != maturity.Applied {
		return err
	}
	steward, err := asDemoUser(ctx, services, "data-steward")
	if err == nil {
		err = answerDemo(steward, stores, applications[0].ID)
	}
	if err == nil {
		err = askOfDemo(steward, stores.Service)
	}
	if err != nil {
		return fmt.Errorf("the demo's reviews: %w", err)
	}
	return nil
}

func answerDemo(steward context.Context, stores loaders.Maturity, application catalog.AssessmentID) error {
	const all = 100
	waiting := maturity.AttestationFilter{State: maturity.Pending}
	attestations, err := stores.Store.AttestationPage(steward, auth.DemoTenant, waiting, stores.Service.Now(), maturity.Position{}, all)
	if err != nil {
		return err
	}
	for _, a := range attestations {
		if review, found := demoReviews[a.Control]; found {
			if _, err := stores.Service.Review(steward, a.ID, review.accept, review.note); err != nil {
				return err
			}
		}
	}
	_, err = stores.Service.Assess(steward, application, "For level 3, start with business owners and the columns of the important tables.")
	return err
}

func askOfDemo(steward context.Context, service *maturity.Service) error {
	finance := catalog.NewOwnerID(auth.DemoTenant, "finance")
	_, err := service.Attest(steward, maturity.Claim{
		Team: finance, Framework: "metadata", Control: "PRA-1",
		Evidence: "The closing checklist says who describes a new report, and who checks its figures.",
		Links:    []string{"https://wiki.shop.example/finance/closing"},
	})
	if err == nil {
		_, err = service.Apply(steward, maturity.Application{Team: finance, Framework: "metadata", TargetLevel: 2, Note: "Ahead of the yearly audit."})
	}
	return err
}

package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/headwater-catalog/headwater/examples"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/security/access"
	"github.com/headwater-catalog/headwater/resolvers"
)

const demoLake = "hive://metastore:9083"

// The role crm_export does not exist, so its grant fails.
var demoAccounts = []struct{ source, account, holder string }{
	{"warehouse", "marketing_analyst@10.%", "analyst"},
	{"warehouse", "data_engineer@10.%", "data-engineer"},
	{"warehouse", "admin@localhost", "admin"},
	{demoLake, "marketing_analyst", "analyst"},
	{demoLake, "admin", "admin"},
	{examples.LiveSource, "crm_analyst", "analyst"},
	{examples.LiveSource, "crm_engineer", "data-engineer"},
	{examples.LiveSource, "crm_export", "scheduler"},
	{examples.LiveSource, "crm_admin", "admin"},
}

type demoRequest struct {
	requester, source, dataset, columns, account, reason string
	then                                                 string // What the steward does, in order.
}

var demoRequests = []demoRequest{
	{"data-engineer", "warehouse", "shop.payments", "", "", "To debug the cash report", "reject"},
	{"admin", "warehouse", "mart.daily_revenue", "", "", "To check the quarter's figures", "approve confirm"},
	{"analyst", "warehouse", "dim.customer", "customer_id tier country", "", "Sales by tier and country", "approve confirm"},
	{"analyst", demoLake, "lake.channel_daily", "", "", "To compare the campaign's channels", "approve"},
	{"analyst", "warehouse", "mart.win_back_audience", "", "", "To size the win-back mailing", ""},
	{"analyst", examples.LiveSource, "crm.public.contacts", "id city", "", "Complaints by city", "approve"},
	{"data-engineer", examples.LiveSource, "crm.public.tickets", "id subject", "crm_export", "For the nightly export", "approve"},
	{"data-engineer", examples.LiveSource, "crm.public.contacts", "id phone", "", "To repair malformed phone numbers", "approve"},
}

// accessDemo calls the services, as it takes several users and the demo's API knows only its admin.
type accessDemo struct{ resolvers.Services }

// loadDemoAccess files the demo's requests, unless it has some. Its labels must have settled.
func loadDemoAccess(ctx context.Context, services resolvers.Services, hasLiveSource bool) error {
	d := accessDemo{services}
	if count, err := d.Reads.Access.Store.RequestCount(ctx, auth.DemoTenant, access.Filter{}); count > 0 || err != nil {
		return err
	}
	admin := auth.WithPrincipal(ctx, auth.BuiltInAdmin(auth.DemoTenant))
	for _, a := range demoAccounts {
		if hasLiveSource || a.source != examples.LiveSource {
			if _, err := d.Access.SetAccount(admin, catalog.NewSourceID(auth.DemoTenant, a.source), a.account, a.holder); err != nil {
				return fmt.Errorf("the demo's account %s: %w", a.account, err)
			}
		}
	}
	for _, r := range demoRequests {
		if hasLiveSource || r.source != examples.LiveSource {
			if err := d.file(ctx, r); err != nil {
				return fmt.Errorf("the demo's request for %s: %w", r.dataset, err)
			}
		}
	}
	return nil
}

func (d accessDemo) file(ctx context.Context, r demoRequest) error {
	requester, err := asDemoUser(ctx, d.Services, r.requester)
	if err != nil {
		return err
	}
	steward, err := asDemoUser(ctx, d.Services, "data-steward")
	if err != nil {
		return err
	}
	const month = 30 * 24 * 60 * 60
	request, err := d.Access.Ask(requester, access.Ask{
		Dataset: catalog.NewDatasetID(auth.DemoTenant, r.source, r.dataset), Columns: slices.Collect(strings.FieldsSeq(r.columns)),
		Account: r.account, Seconds: month, Reason: r.reason,
	})
	for step := range strings.FieldsSeq(r.then) {
		switch {
		case err != nil:
		case step == "approve":
			_, err = d.Access.Approve(steward, request.ID, "")
		case step == "confirm":
			_, err = d.Access.Confirm(steward, request.ID, access.Approved)
		default:
			_, err = d.Access.Reject(steward, request.ID, "ods.cash_movements has the same amounts without card numbers")
		}
	}
	return err
}

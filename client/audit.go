package client

import (
	"context"
	"time"

	"github.com/samber/lo"
)

// AuditRecords returns up to limit records of the audit log, the latest first, and whether there are more.
func (c *Client) AuditRecords(ctx context.Context, filter AuditFilter, limit int) (records []AuditRecord, more bool, err error) {
	records = []AuditRecord{}
	for after := ""; ; {
		response, err := auditRecords(ctx, c.transport, filter, min(limit-len(records), 500), after)
		if err != nil {
			return nil, false, err
		}
		page := response.AuditRecords
		if records, after = append(records, page.Nodes...), page.PageInfo.EndCursor; !page.PageInfo.HasNextPage || len(records) >= limit {
			return records, page.PageInfo.HasNextPage, nil
		}
	}
}

// AuditVerification is how the audit log compares with its hash chain.
type AuditVerification struct {
	Records    int          `json:"records"`
	WithoutKey int          `json:"withoutKey"` // Only a kept head vouches for these.
	First      int64        `json:"first"`      // Over 1 once retention has dropped records.
	Head       string       `json:"head"`       // To keep for the next time, if there are no faults.
	Faults     []AuditFault `json:"faults"`
}

// VerifyAuditLog checks the whole audit log, and that it still has the heads that earlier calls returned.
func (c *Client) VerifyAuditLog(ctx context.Context, heads []string, report ProgressFunc) (AuditVerification, error) {
	v := AuditVerification{Faults: []AuditFault{}}
	var err error
	v.Records, err = inSteps(report, func(after string) (progress, error) {
		response, err := verifyAuditLog(ctx, c.transport, heads, after)
		if err != nil {
			return progress{}, err
		}
		step := response.VerifyAuditLog
		v.WithoutKey, v.First, v.Head, v.Faults = v.WithoutKey+step.WithoutKey, step.First, step.Head, append(v.Faults, step.Faults...)
		return progress{Done: step.Checked, Total: int(step.Last - step.First + 1), Next: step.Next}, nil
	})
	return v, err
}

// Alerts returns the alerts that are open or, if all is set, every one. The newest is first.
func (c *Client) Alerts(ctx context.Context, all bool) ([]Alert, error) {
	found := []Alert{}
	for after := ""; ; {
		response, err := alerts(ctx, c.transport, lo.Ternary(all, nil, new(false)), after)
		if err != nil {
			return nil, err
		}
		page := response.Alerts
		if found, after = append(found, page.Nodes...), page.PageInfo.EndCursor; !page.PageInfo.HasNextPage {
			return found, nil
		}
	}
}

// AcknowledgeAlert notes that the caller has looked at an alert.
func (c *Client) AcknowledgeAlert(ctx context.Context, id, note string) error {
	_, err := acknowledgeAlert(ctx, c.transport, id, note)
	return err
}

// ExpectReader lets an account of a source read without an alert: the dataset with this id or, if that is empty, all.
func (c *Client) ExpectReader(ctx context.Context, source, account, dataset, reason string) error {
	_, err := expectReader(ctx, c.transport, source, account, lo.EmptyableToPtr(dataset), reason)
	return err
}

// UnexpectReader takes back what ExpectReader did, and reports whether there was anything to take back.
func (c *Client) UnexpectReader(ctx context.Context, source, account, dataset string) (bool, error) {
	response, err := unexpectReader(ctx, c.transport, source, account, lo.EmptyableToPtr(dataset))
	return err == nil && response.UnexpectReader, err
}

// SecurityReportFile returns the security report of a period. Without to it ends with today, and without from it has 30 days.
func (c *Client) SecurityReportFile(ctx context.Context, from, to *time.Time, format SecurityReportFormat) (SecurityReportFile, error) {
	response, err := securityReportFile(ctx, c.transport, from, to, format)
	if err != nil {
		return SecurityReportFile{}, err
	}
	return response.SecurityReportFile, nil
}

package client

import (
	"context"
	"time"

	"github.com/samber/lo"
)

// ImportGlossary adds and updates the terms of a CSV text: all or none.
func (c *Client) ImportGlossary(ctx context.Context, csv string, dryRun bool) (GlossaryImport, error) {
	response, err := importGlossary(ctx, c.transport, csv, dryRun)
	return response.ImportGlossary, err
}

// GlossaryFile returns all terms as CSV.
func (c *Client) GlossaryFile(ctx context.Context) (string, error) {
	response, err := glossaryFile(ctx, c.transport)
	return response.GlossaryFile, err
}

// GlossaryTerms lists the terms whose name, synonyms or definition hold a text, by name.
func (c *Client) GlossaryTerms(matching string) List[GlossaryTerm] {
	return List[GlossaryTerm]{func(ctx context.Context, w window) (batch[GlossaryTerm], error) {
		response, err := glossaryTerms(ctx, c.transport, matching, w.first, w.after, w.count)
		page := response.GlossaryTerms
		return batch[GlossaryTerm]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
}

// GlossaryTerm returns the term with this name. There being none is an error with [CodeNotFound].
func (c *Client) GlossaryTerm(ctx context.Context, name string) (GlossaryTerm, error) {
	response, err := findGlossaryTerm(ctx, c.transport, name)
	if err == nil && response.GlossaryTerm == nil {
		err = notFound("the glossary has no term named %q", name)
	}
	return lo.FromPtr(response.GlossaryTerm), err
}

// LinkGlossaryTerm links a column to a term. The dataset and the term are given by id.
func (c *Client) LinkGlossaryTerm(ctx context.Context, dataset, column, term string) error {
	_, err := linkGlossaryTerm(ctx, c.transport, dataset, column, term)
	return err
}

// UnlinkGlossaryTerm takes such a link away.
func (c *Client) UnlinkGlossaryTerm(ctx context.Context, dataset, column, term string) error {
	_, err := unlinkGlossaryTerm(ctx, c.transport, dataset, column, term)
	return err
}

// ApplyStandards replaces all layers and standard fields with those of a YAML text, unless that has a mistake.
func (c *Client) ApplyStandards(ctx context.Context, yaml string, dryRun bool) (AppliedStandards, error) {
	response, err := applyStandards(ctx, c.transport, yaml, dryRun)
	return response.ApplyStandards, err
}

// StandardsFile returns the layers and standard fields as YAML.
func (c *Client) StandardsFile(ctx context.Context) (string, error) {
	response, err := standardsFile(ctx, c.transport)
	return response.StandardsFile, err
}

// StandardsCheck says how current the violations are. With fresh, it first waits for a check that has seen every change so far.
func (c *Client) StandardsCheck(ctx context.Context, fresh bool) (StandardsCheck, error) {
	response, err := standardsCheck(ctx, c.transport, fresh)
	return response.StandardsCheck, err
}

// Violations lists those of the last check, by their datasets' names. Unless the filter asks for waived ones, they are the open ones.
func (c *Client) Violations(filter ViolationFilter) List[Violation] {
	return List[Violation]{func(ctx context.Context, w window) (batch[Violation], error) {
		response, err := violations(ctx, c.transport, filter, w.first, w.after, w.count)
		page := response.Violations
		return batch[Violation]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
}

// WaiveViolations accepts the violations with these ids until a time: all or none.
func (c *Client) WaiveViolations(ctx context.Context, reason string, until time.Time, ids ...string) error {
	_, err := waiveViolations(ctx, c.transport, ids, reason, until)
	return err
}

// ReopenViolations ends the waivers of the violations with these ids.
func (c *Client) ReopenViolations(ctx context.Context, ids ...string) error {
	_, err := reopenViolations(ctx, c.transport, ids)
	return err
}

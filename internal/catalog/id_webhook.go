package catalog

import "strings"

// WebhookID identifies a webhook.
type WebhookID = ID[webhookKind]

type webhookKind struct{}

func (webhookKind) prefix() string { return "webhook" }

// NewWebhookID returns the id of a webhook. Letter case does not tell webhooks apart.
func NewWebhookID(tenant Tenant, name string) WebhookID {
	return newID[webhookKind](tenant, strings.ToLower(name))
}

-- Accounts that ask for access, and grants that nobody approved.
CREATE ROLE crm_analyst LOGIN;
CREATE ROLE crm_engineer LOGIN;
CREATE ROLE crm_admin LOGIN;

CREATE ROLE crm_support;
CREATE ROLE crm_agent LOGIN IN ROLE crm_support;
GRANT SELECT ON contacts, open_tickets TO crm_support;
GRANT SELECT (id, subject) ON tickets TO PUBLIC;

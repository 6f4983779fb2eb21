package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/client"
)

const houseRules = `name: house
title: House rules
levels: [Start, Owned, Planned]
domains:
  - key: basics
    title: Basics
    controls:
      - {key: own, level: 2, title: All is owned, guidance: Assign owners., measure: owned, atMost: 0}
      - {key: plan, level: 3, title: There is a plan, guidance: Write one.}
`

// A team goes from its first look to a passed assessment, on the command line and under each person's own token.
func TestMaturity(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)
	s.submitSQL("ddl", `CREATE TABLE shop.orders (id INT); CREATE TABLE shop.items (id INT); CREATE TABLE hr.staff (id INT)`)
	team := s.text(`mutation { upsertOwner(input: {name: "sales", kind: TEAM}) { owner { id } } }`, "upsertOwner.owner.id")
	member := s.addUser("member", fmt.Sprintf("roles: VIEWER, owners: %q", team))
	insider := s.addUser("insider", fmt.Sprintf("roles: STEWARD, owners: %q", team))
	steward, stranger := s.addUser("steward", "roles: STEWARD"), s.addUser("stranger", "roles: EDITOR")

	refused := func(who *server, cause string, args ...string) {
		t.Helper()
		result := who.cli(append([]string{"maturity"}, args...)...)
		assert.Equal(t, 1, result.status, args)
		assert.Contains(t, result.stderr, cause, args)
	}
	idOf := func(output string) string { return strings.Split(output, ":")[0] }
	standing := func(framework string) (result client.MaturityResult) {
		require.NoError(t, json.Unmarshal([]byte(member.mustCLI("maturity", "show", "sales", "--framework", framework, "--format", "json")), &result))
		return result
	}
	path := filepath.Join(t.TempDir(), "framework.yaml")
	file := func(text string) string {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		return path
	}

	// An export is a start for one's own, once it has another name.
	exported := member.mustCLI("maturity", "export", "security")
	refused(steward, "is built in", "load", file(exported))
	assert.Contains(t, steward.mustCLI("maturity", "load", file(strings.Replace(exported, "name: security", "name: ours", 1))), "86 controls added")
	steward.mustCLI("maturity", "load", file("\ufeff"+strings.ReplaceAll(houseRules, "\n", "\r\n")))
	loaded := member.mustCLI("maturity", "export", "house")
	refused(steward, `line 8: there is no measure named "owend"`, "load", file(strings.Replace(houseRules, "measure: owned", "measure: owend", 1)))
	steward.mustCLI("maturity", "load", "--dry-run", file(strings.Replace(houseRules, "Write one", "Write two", 1)))
	assert.Equal(t, loaded, member.mustCLI("maturity", "export", "house"))

	// The team answers for one table, and so for the unowned one beside it.
	steward.mustCLI("owners", "assign", "sales", "shop.orders")
	before := standing("metadata")
	assert.Equal(t, 2, before.DatasetCount)
	gate := member.cli("maturity", "show", "sales", "--framework", "house", "--level", "2")
	assert.Equal(t, 1, gate.status)
	assert.Contains(t, gate.stdout, "OWN  All is owned\n  Falls short. The measure owned finds that 1 of 2 pass, and 2 must.\n  Assign owners.")
	assert.Regexp(t, `shop.items +dw\n\n1 of 1 dataset`, member.mustCLI("maturity", "shortfall", "sales", "owned"))
	refused(member, "needs the permission AUDIT", "shortfall", "sales", "collected")

	early := idOf(member.mustCLI("maturity", "apply", "sales", "3", "--framework", "house"))
	failed := steward.cli("maturity", "assess", early, "--findings", "Too soon")
	assert.Equal(t, 1, failed.status)
	assert.Contains(t, failed.stdout, "Closed as failed by steward")

	steward.mustCLI("owners", "assign", "sales", "shop.items")
	assert.Greater(t, standing("metadata").MeasuredScore, before.MeasuredScore)
	assert.Equal(t, 2, standing("house").Level)

	// Evidence counts once somebody apart from the team has accepted it.
	attest := []string{"attest", "sales", "plan", "--framework", "house", "--evidence", "See the wiki", "--link", "https://wiki.example/a,b"}
	refused(stranger, "needs a user that acts for the team", attest...)
	attestation := idOf(member.mustCLI(append([]string{"maturity"}, attest...)...))
	assert.Contains(t, steward.mustCLI("maturity", "attestations", "--state", "pending"), "See the wiki https://wiki.example/a,b")
	refused(member, "needs a steward or an auditor", "accept", attestation)
	refused(insider, "is not for a user that acts for the team", "accept", attestation)
	refused(s, "not a program or the built-in admin", "accept", attestation)
	assert.Equal(t, 2, standing("house").Level)
	steward.mustCLI("maturity", "accept", attestation)
	assert.Equal(t, 3, standing("house").Level)

	// A steward who applies cannot assess, even with another token.
	own := idOf(steward.mustCLI("maturity", "apply", "sales", "3", "--framework", "house"))
	second := s.as(steward.text(`mutation { createMyToken(input: {name: "second"}) { secret } }`, "createMyToken.secret"))
	refused(second, "is not for the applicant", "assess", own)
	member.mustCLI("maturity", "withdraw", own)
	application := idOf(member.mustCLI("maturity", "apply", "sales", "3", "--framework", "house"))
	passed := steward.mustCLI("maturity", "assess", application)
	assert.Contains(t, passed, "House rules: level 3 (Planned), score 100.00")
	assert.Regexp(t, `sales +3 +100.00 +100.00 +2 of 2 +2 +level 3 on`, stranger.mustCLI("maturity", "teams", "--framework", "house"))
	assert.Regexp(t, `\d +3 +100.00`, stranger.mustCLI("maturity", "history", "sales", "--framework", "house"))

	// Neither new terms nor the framework's removal change what was assessed.
	frozen := member.mustCLI("maturity", "assessment", application, "--format", "json")
	assert.Contains(t, frozen, "See the wiki")
	assert.Contains(t, steward.mustCLI("maturity", "load", file(strings.Replace(houseRules, "Write one", "Write two", 1))), "no longer count for PLAN")
	assert.Equal(t, 2, standing("house").Level)
	steward.mustCLI("maturity", "remove", "house")
	assert.Equal(t, frozen, member.mustCLI("maturity", "assessment", application, "--format", "json"))
	assert.Equal(t, failed.stdout, member.mustCLI("maturity", "assessment", early))
	assert.Contains(t, member.mustCLI("maturity", "assessments", "sales"), "3 of 3 assessments")
}

package e2e

import (
	"fmt"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"
)

// dryRun sends a file, and stores nothing of it.
func dryRun(field, inputType, format, text string) call {
	return mutation(field, inputType, object{format: text, "dryRun": true})
}

// padded fills YAML up to n bytes.
func padded(text string, n int) string { return text + "\n#" + letters(n-len(text)-2) }

// addTables stores shop.d0 and so on, and returns their ids.
func (s *server) addTables(n int) []string {
	s.t.Helper()
	var data struct {
		UpsertDatasets struct{ Datasets []struct{ ID string } }
	}
	s.query(`mutation ($input: [DatasetInput!]!) { upsertDatasets(input: $input) { datasets { id } } }`,
		object{"input": jsonList(`{"source": "dw", "platform": "mysql", "name": "shop.d#", "columns": [{"name": "c", "type": "text"}]}`, n)}, &data)
	return lo.Map(data.UpsertDatasets.Datasets, func(d struct{ ID string }, _ int) string { return d.ID })
}

// addTeams stores n teams, and returns their ids.
func (s *server) addTeams(n int) []string {
	s.t.Helper()
	require.Empty(s.t, s.refusal(mutation("importOwners", "ImportOwnersInput", object{"csv": "name,kind\n" + joined("team#,team", "\n", n)})))
	return lo.FlatMap(lo.Chunk(numbered(`t#: owner(name: "team#") { id }`, n), 400), func(fields []string, _ int) []string {
		var data map[string]struct{ ID string }
		s.query("{"+strings.Join(fields, " ")+"}", nil, &data)
		return lo.MapToSlice(data, func(_ string, team struct{ ID string }) string { return team.ID })
	})
}

func governanceLimits(s *server) []limit {
	table := s.addTable(object{"columns": jsonList(`{"name": "c#", "type": "text"}`, 20)})
	rules := func(rules any) call {
		return mutation("setQualityRules", "SetQualityRulesInput", object{"dataset": table, "rules": rules})
	}
	rule := func(kind string, settings object) call {
		return rules([]object{{"name": "r0", "kind": kind, "columns": []string{"c0"}, "settings": settings}})
	}
	s.addTables(1001)
	ruleFile := func(datasets, rules int) call {
		sections := lo.Times(datasets, func(i int) string {
			return fmt.Sprintf("{name: shop.d%d, rules: %s}", i, jsonList("{name: r#, kind: unique, columns: [c]}", (rules+i)/datasets))
		})
		return dryRun("applyQualityRules", "ApplyQualityRulesInput", "yaml", "datasets: ["+strings.Join(sections, ",")+"]")
	}
	term := func(input object) call { return mutation("setGlossaryTerm", "GlossaryTermInput", input) }
	glossary := func(text string) call {
		return dryRun("importGlossary", "ImportGlossaryInput", "csv", "term,definition,parent\n"+text)
	}
	standards := func(text string) call { return dryRun("applyStandards", "ApplyStandardsInput", "yaml", text) }
	return []limit{
		{"a dataset's rules", 200, func(n int) call { return rules(jsonList(`{"name": "r#", "kind": "NOT_NULL", "columns": ["c0"]}`, n)) }, ""},
		{"a rule's columns", 16, func(n int) call {
			return rules([]object{{"name": "r0", "kind": "UNIQUE", "columns": numbered("c#", n)}})
		}, ""},
		{"its conditions", 16, func(n int) call {
			return rule("NOT_NULL", object{"where": jsonList(`{"column": "c#", "isNull": true}`, n)})
		}, ""},
		{"its values", 1000, func(n int) call { return rule("ACCEPTED_VALUES", object{"values": numbered("v#", n)}) }, ""},
		{"its pattern", 1000, func(n int) call { return rule("PATTERN", object{"pattern": letters(n)}) }, ""},
		{"its SQL", 16 << 10, func(n int) call {
			const query = "SELECT c0 FROM shop.t WHERE c0 = '%s'"
			return rules([]object{{"name": "r0", "kind": "CUSTOM_SQL", "settings": object{"sql": fmt.Sprintf(query, letters(n-len(query)+2))}}})
		}, "16 KB"},
		{"the datasets of a file of rules", 1000, func(n int) call { return ruleFile(n, n) }, ""},
		{"its rules", 10_000, func(n int) call { return ruleFile(1000, n) }, ""},
		{"its bytes", mebibyte, func(n int) call {
			return dryRun("applyQualityRules", "ApplyQualityRulesInput", "yaml", padded("datasets: [{name: shop.t, rules: [{name: r0, kind: unique, columns: [c0]}]}]", n))
		}, "1024 KiB"},
		{"a definition", 10_000, func(n int) call { return term(object{"name": "a", "definition": letters(n)}) }, ""},
		{"synonyms", 50, func(n int) call { return term(object{"name": "b", "synonyms": numbered("s#", n)}) }, ""},
		{"terms", 10_000, func(n int) call { return glossary(joined("t#,,", "\n", n-2)) }, ""},
		{"their depth", 20, func(n int) call {
			return glossary("t0,,\n" + strings.Join(lo.Times(n-1, func(i int) string { return fmt.Sprintf("t%d,,t%d", i+1, i) }), "\n"))
		}, ""},
		{"a file of terms", 8 * mebibyte, func(n int) call { return glossary("t,," + strings.Repeat(" ", n-len("term,definition,parent\nt,,"))) }, "8 MiB"},
		{"layers", 50, func(n int) call {
			return standards("layers: " + string(jsonList(`{name: l#, datasets: {pattern: a}}`, n)))
		}, ""},
		{"a layer's ways", 50, func(n int) call {
			return standards(fmt.Sprintf("layers: [{name: l, datasets: %s}]", jsonList("{pattern: p#}", n)))
		}, ""},
		{"standard fields", 2000, func(n int) call { return standards("fields: " + string(jsonList(`{name: f#}`, n))) }, ""},
		{"a field's values", 1000, func(n int) call { return standards("fields: [{name: f, values: " + string(jsonList("v#", n)) + "}]") }, ""},
		{"its types", 20, func(n int) call {
			return standards(fmt.Sprintf("fields: [{name: f, type: %s}]", jsonList("char(1#)", n)))
		}, ""},
		{"its aliases", 20, func(n int) call { return standards(fmt.Sprintf("fields: [{name: f, aliases: %s}]", jsonList("a#", n))) }, ""},
		{"all standards, in fields of 100 kB", 10, func(n int) call {
			return standards(fmt.Sprintf("fields: %s", jsonList(fmt.Sprintf("{name: f#, values: %s}", jsonList(letters(95)+"#", 1000)), n)))
		}, "1 MiB"},
		{"a file of standards", 2 * mebibyte, func(n int) call { return standards(padded("fields: [{name: f}]", n)) }, "2048 KiB"},
		{"a badge's label", 60, func(n int) call {
			return mutation("createBadge", "CreateBadgeInput", object{"dataset": table, "name": "b", "label": strings.Repeat("é", n)})
		}, ""},
	}
}

func waiverLimits(s *server) []limit {
	s.addTables(1001)
	require.Empty(s.t, s.refusal(mutation("applyStandards", "ApplyStandardsInput", object{"yaml": "layers: [{name: l, datasets: {source: dw}, requires: owner}]"})))
	var data struct {
		Violations struct {
			TotalCount int
			Nodes      []struct{ ID string }
		}
	}
	s.until("all are in violation", func() bool {
		s.query(`{ violations(first: 1000) { totalCount nodes { id } } }`, nil, &data)
		return data.Violations.TotalCount == 1001
	})
	ids := lo.Map(data.Violations.Nodes, func(v struct{ ID string }, _ int) string { return v.ID })
	ids = append(ids, ids[0])
	return []limit{
		{"the violations of a waiver", 1000, func(n int) call {
			return mutation("waiveViolations", "WaiveViolationsInput", object{"violations": ids[:n], "reason": "r", "until": time.Now().AddDate(0, 0, 1)})
		}, ""},
		{"those to reopen", 1000, func(n int) call {
			return mutation("reopenViolations", "ReopenViolationsInput", object{"violations": ids[:n]})
		}, ""},
	}
}

func assetLimits(s *server) []limit {
	teams, tables := s.addTeams(1002), s.addTables(1001)
	owners := func(text string) call { return dryRun("importOwners", "ImportOwnersInput", "csv", "name,kind\n"+text) }
	reorganise := func(input object) call { return mutation("planReorganisation", "PlanReorganisationInput", input) }
	return []limit{
		{"a file of owners", 100_000, func(n int) call { return owners(joined("o#,person", "\n", n)) }, ""},
		{"its bytes", 12 * mebibyte, func(n int) call { return owners("o,team" + strings.Repeat(" ", n-len("name,kind\no,team"))) }, "12 MiB"},
		{"the owners of a reorganisation", 1000, func(n int) call {
			return reorganise(object{"move": object{"owners": teams[1 : n+1], "parent": teams[0]}})
		}, ""},
		{"the parts of a split", 100, func(n int) call {
			return reorganise(object{"split": object{"team": teams[0], "parts": jsonList(`{"team": "part#", "pattern": "p#"}`, n)}})
		}, ""},
		{"the owners of a user", 100, func(n int) call {
			return mutation("createUser", "CreateUserInput", object{"name": "u", "roles": []string{"VIEWER"}, "owners": teams[:n]})
		}, ""},
		{"a domain's places", 1000, func(n int) call {
			return mutation("setDomain", "DomainInput", object{"name": "d", "importance": "LOW", "places": jsonList(`{"source": "dw", "database": "d#"}`, n)})
		}, ""},
		{"a legal hold", 1000, func(n int) call {
			return mutation("placeLegalHold", "PlaceLegalHoldInput", object{"matter": "m", "datasets": tables[:n]})
		}, ""},
		{"edges among datasets", 1000, func(n int) call {
			return operation(`query ($ids: [ID!]!) { edgesAmong(datasets: $ids) { truncated } }`, object{"ids": tables[:n]})
		}, ""},
		{"days of usage", 3660, func(n int) call { return ask(`{ dataset(name: "shop.d0") { usage(days: %d) { reads } } }`, n) }, ""},
		{"a report's queries", 1000, func(n int) call {
			return mutation("registerReport", "RegisterReportInput", object{
				"source": "bi", "platform": "superset", "name": "r", "queries": jsonList(`{"connection": "dw", "dialect": "MYSQL", "sql": "SELECT c FROM shop.d0"}`, n),
			})
		}, ""},
	}
}

func maturityLimits(s *server) []limit {
	const usual = "{name: f, title: T, levels: [A, B], domains: [{key: d, title: T, controls: [{key: c, level: 2, title: C, guidance: G}]}]}"
	require.Empty(s.t, s.refusal(mutation("loadMaturityFramework", "LoadMaturityFrameworkInput", object{"file": usual})))
	framework := func(replacements ...string) call {
		return dryRun("loadMaturityFramework", "LoadMaturityFrameworkInput", "file", strings.NewReplacer(replacements...).Replace(usual))
	}
	const control = "{key: c, level: 2, title: C, guidance: G}"
	teams := s.addTeams(2)
	attest := func(team, evidence string, links int) call {
		return mutation("attestControl", "AttestControlInput", object{
			"team": team, "framework": "f", "control": "c", "evidence": evidence, "links": numbered("https://wiki.example/#", links),
		})
	}
	return []limit{
		{"a framework's controls", 500, func(n int) call {
			return framework(control, joined("{key: c#, level: 2, title: C, guidance: G}", ",", n))
		}, ""},
		{"its bytes", mebibyte, func(n int) call { return framework(usual, padded(usual, n)) }, "1024 KiB"},
		{"its levels", 10, func(n int) call {
			controls := lo.Times(n-1, func(i int) string { return fmt.Sprintf("{key: c%d, level: %[1]d, title: C, guidance: G}", i+2) })
			return framework("A, B", joined("L#", ",", n), control, strings.Join(controls, ","))
		}, ""},
		{"a key", 40, func(n int) call { return framework("key: c", "key: "+letters(n)) }, ""},
		{"a title", 200, func(n int) call { return framework("title: C", "title: "+strings.Repeat("é", n)) }, ""},
		{"guidance", 2000, func(n int) call { return framework("guidance: G", "guidance: "+strings.Repeat("é", n)) }, ""},
		{"an attestation's days", 1096, func(n int) call { return framework("guidance: G", fmt.Sprint("guidance: G, validDays: ", n)) }, ""},
		{"its evidence", 4000, func(n int) call { return attest(teams[0], strings.Repeat("é", n), 0) }, ""},
		{"its links", 10, func(n int) call { return attest(teams[1], "e", n) }, ""},
	}
}

func securityLimits(s *server) []limit {
	table := s.addTable(object{"columns": []object{{"name": "c"}}})
	s.addAccount()
	policy := func(steps, seconds int) call {
		return mutation("setAccessPolicy", "AccessPolicyInput", object{"level": "RESTRICTED", "steps": numbered("ADMIN", steps), "maxSeconds": seconds})
	}
	pattern := func(text string) call {
		return mutation("upsertClassification", "ClassificationInput", object{"name": "c", "level": "INTERNAL", "valuePattern": text})
	}
	return []limit{
		{"a token's days", 366, func(n int) call {
			return mutation("createMyToken", "TokenInput", object{"name": "t", "expiresAt": time.Now().Add(time.Duration(n)*24*time.Hour - time.Hour)})
		}, ""},
		{"a policy's steps", 5, func(n int) call { return policy(n, 60) }, ""},
		{"its seconds", 366 * 86400, func(n int) call { return policy(1, n) }, "366 days"},
		{"a request's reason", 2000, func(n int) call {
			return mutation("requestAccess", "RequestAccessInput", object{"dataset": table, "seconds": 60, "reason": letters(n)})
		}, ""},
		{"what a mask keeps", 32, func(n int) call {
			return mutation("setMaskingPolicy", "SetMaskingPolicyInput", object{"level": "RESTRICTED", "mask": object{"method": "PARTIAL", "keepLast": n}})
		}, ""},
		{"a pattern's bytes", 500, func(n int) call { return pattern(letters(n)) }, ""},
		{"its steps", 1000, func(n int) call { return pattern(fmt.Sprintf("x{%d}", n-2)) }, ""}, // One starts it, and one ends it.
		{"a security report's days", 366, func(n int) call {
			return ask(`{ securityReport(from: %q, to: %q) { __typename } }`, daysAgo(n), daysAgo(0))
		}, ""},
	}
}

func daysAgo(n int) string { return time.Date(2026, 3, 1-n, 0, 0, 0, 0, time.UTC).Format(time.RFC3339) }

// addAccount gives the caller an account in the source dw.
func (s *server) addAccount() {
	s.t.Helper()
	require.Empty(s.t, s.refusal(mutation("setAccessAccount", "SetAccessAccountInput", object{"source": "dw", "account": "ann@%", "holder": "admin"})))
}

func incidentLimits(s *server) []limit {
	table := s.addTable(nil)
	report := func(input object) call { return mutation("reportQualityResults", "ReportQualityResultsInput", input) }
	require.Empty(s.t, s.refusal(report(object{"results": []object{{"dataset": "shop.t", "rule": "r", "verdict": "FAIL", "at": time.Now()}}})))
	return []limit{
		{"an incident's note", 4000, func(n int) call {
			return mutation("acknowledgeIncident", "AcknowledgeIncidentInput", object{"dataset": table, "note": letters(n)})
		}, ""},
		{"suites", 1000, func(n int) call {
			return report(object{"results": []object{}, "suites": jsonList(`{"dataset": "d#", "rules": [], "at": "2026-03-01T09:00:00Z"}`, n)})
		}, ""},
		{"a quality report's steps", 400, func(n int) call {
			return ask(`{ qualityReport(period: {from: %q, to: %q}) { __typename } }`, daysAgo(n), daysAgo(0))
		}, ""},
	}
}

// These schedules have no cron, so none runs.
func scheduleLimits(*server) []limit {
	schedule := func(setting string, value any) call {
		return mutation("setSchedule", "ScheduleInput", object{
			"source": "dw", "kind": "postgres", "address": object{"via": "VARIABLE", "value": "SHOP"}, setting: value,
		})
	}
	return []limit{
		{"a schedule's patterns", 500, func(n int) call { return schedule("include", numbered("p#", n)) }, ""},
		{"its seconds", 86400, func(n int) call { return schedule("timeoutSeconds", n) }, ""},
		{"its retries", 10, func(n int) call { return schedule("retries", n) }, ""},
		{"its delay", 3600, func(n int) call { return schedule("retryDelaySeconds", n) }, ""},
	}
}

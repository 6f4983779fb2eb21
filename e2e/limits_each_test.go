//go:build limits

package e2e

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
)

func TestEachLimitHoldsOnBothSides(t *testing.T) {
	t.Parallel()
	for area, limits := range map[string]func(*server) []limit{
		"requests": requestLimits, "answers": answerLimits, "datasets": datasetLimits, "events": eventLimits, "SQL": sqlLimits,
		"governance": governanceLimits, "assets": assetLimits, "maturity": maturityLimits, "security": securityLimits,
		"incidents": incidentLimits, "schedules": scheduleLimits, "waivers": waiverLimits,
	} {
		t.Run(area, func(t *testing.T) {
			s := startServer(t, embedded, "--allow-env", "SHOP")
			for _, l := range limits(s) {
				refusal := s.refusal(l.request(l.most + 1))
				assert.Regexp(t, `"code":"(LIMIT_EXCEEDED|INVALID)"`, refusal, "past the limit on %s", l.what)
				assert.Regexp(t, lo.CoalesceOrEmpty(regexp.QuoteMeta(l.refusal), fmt.Sprintf(`\b%d\b`, l.most)), refusal, "past the limit on %s", l.what)
				assert.Empty(t, s.refusal(l.request(l.most)), "at the limit on %s", l.what)
				s.requireSmall(l.what)
			}
		})
	}
}

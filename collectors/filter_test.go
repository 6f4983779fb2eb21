package collectors

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

// A scope that is not listed has its datasets taken for gone, unless none of them is admitted.
func TestUnwantedScopeAdmitsNothing(t *testing.T) {
	patterns := rapid.SliceOfN(rapid.StringMatching(`[aAb.*?\\]{1,5}`), 0, 2)
	rapid.Check(t, func(t *rapid.T) {
		f := newFilter(patterns.Draw(t, "include"), patterns.Draw(t, "exclude"))
		scope := rapid.StringMatching(`[aAb]{1,2}(\.[ab])?`).Draw(t, "scope")
		if !f.wants(scope) {
			assert.False(t, f.admits(scope+"."+rapid.StringMatching(`[ab]{1,3}`).Draw(t, "table")))
		}
	})
}

func TestFilterSparesScopes(t *testing.T) {
	f := newFilter([]string{"shop.public.o*", "shop.audit*"}, []string{"shop.audit_old.*"})
	for scope, wanted := range map[string]bool{"shop.public": true, "shop.Audit2": true, "shop.pub": false, "shop.audit_old": false} {
		assert.Equal(t, wanted, f.wants(scope), scope)
	}
}

func TestTheQuarantineIsNeverCollected(t *testing.T) {
	f := newFilter([]string{"*"}, nil)
	assert.False(t, f.wants("shop.headwater_quarantine_0a1b_1"))
	assert.False(t, f.admits("headwater_quarantine.headwater_quarantine_0a1b_1"))
	assert.True(t, f.admits("shop.public.not_headwater_quarantine"))
}

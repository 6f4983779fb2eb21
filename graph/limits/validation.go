package limits

import (
	"github.com/vektah/gqlparser/v2/validator/core"
	"github.com/vektah/gqlparser/v2/validator/rules"
)

// MaxErrors is how many errors a response lists.
const MaxErrors = 100

// Rules returns the rules for validating one query, which make no more errors than are listed. Fields of one name conflict
// in pairs, so a query within the limits can have a million.
func Rules() *rules.Rules {
	all, made := rules.NewDefaultRules(), 0
	for name, rule := range all.GetInner() {
		all.ReplaceRule(name, func(events *core.Events, addError core.AddErrFunc) {
			rule(events, func(options ...core.ErrorOption) {
				if made++; made <= MaxErrors {
					addError(options...)
				}
			})
		})
	}
	return all
}

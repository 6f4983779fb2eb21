package pgsearch

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/discovery"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// maxCompletions is how many terms a prefix is replaced with. One that has more stays a prefix.
const maxCompletions = 16

// spellOut rewrites match in the terms that the tenant's entries have. The index can skip through the entries of a
// whole term, but reads all those of a prefix. And without the terms that no entry has, the highest score is known.
func (s *Store) spellOut(ctx context.Context, tenant catalog.Tenant, match discovery.Expr) (discovery.Expr, error) {
	sought := dbsqlc.SearchTermsListParams{Tenant: tenant, MaxCompletions: maxCompletions + 1}
	seek(&sought, match)
	known, err := s.db.Reads().SearchTermsList(ctx, sought)
	spelled, _ := vocabulary(known).rewrite(match) // The hashes of an exact name always remain.
	return spelled, err
}

func seek(sought *dbsqlc.SearchTermsListParams, e discovery.Expr) {
	switch e.Op {
	case discovery.Equal:
		sought.Terms = append(sought.Terms, e.Term)
	case discovery.Prefix:
		sought.Prefixes, sought.Ends = append(sought.Prefixes, e.Term), append(sought.Ends, e.Term+string(utf8.MaxRune))
	case discovery.Near:
		sought.Keys = append(sought.Keys, e.Term)
		runes := []rune(e.Term)
		for i := 1; i < len(runes); i++ {
			sought.Keys = append(sought.Keys, string(runes[:i])+string(runes[i+1:]))
		}
	case discovery.All, discovery.Best:
		for _, arg := range e.Args {
			seek(sought, arg)
		}
	}
}

// vocabulary has the tenant's terms that a query may match.
type vocabulary []string

// rewrite reports false if no entry can match e, which is an All or a Best. It relies on each term being in a Best.
func (v vocabulary) rewrite(e discovery.Expr) (rewritten discovery.Expr, possible bool) {
	rewritten.Op = e.Op
	for _, arg := range e.Args {
		if arg.Args == nil {
			rewritten.Args = append(rewritten.Args, v.spell(arg)...)
		} else if group, possible := v.rewrite(arg); possible {
			rewritten.Args = append(rewritten.Args, group)
		} else if e.Op == discovery.All {
			return discovery.Expr{}, false
		}
	}
	all := rewritten.Args
	rewritten.Args = lo.Reject(all, func(arg discovery.Expr, _ int) bool {
		return arg.Args == nil && slices.ContainsFunc(all, func(other discovery.Expr) bool {
			return other.Op == arg.Op && other.Term == arg.Term && other.Points > arg.Points
		})
	})
	return rewritten, len(rewritten.Args) > 0
}

// spell returns alternatives that together match what one term does.
func (v vocabulary) spell(e discovery.Expr) []discovery.Expr {
	spellings := lo.FilterMap(v, func(term string, _ int) (discovery.Expr, bool) {
		return discovery.Expr{Op: discovery.Equal, Term: term, Points: e.Points}, term == e.Term ||
			e.Op == discovery.Prefix && strings.HasPrefix(term, e.Term) || e.Op == discovery.Near && discovery.IsNear(e.Term, term)
	})
	if discovery.IsHash(e.Term) || e.Op == discovery.Prefix && len(spellings) > maxCompletions {
		return []discovery.Expr{e}
	}
	return spellings
}

package mysqlgrant

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/security/grant"
)

// roles says who was given each role, whether or not it is active by default.
type roles struct {
	members   map[grant.Account][]grant.Account
	mandatory []grant.Account // Every account has these.
}

func (s server) roles(ctx context.Context) (roles, error) {
	r := roles{members: map[grant.Account][]grant.Account{}}
	var role, member grant.Account
	read := func(query string) error {
		return s.each(ctx, query, nil, []any{&role.Name, &role.Host, &member.Name, &member.Host}, func() {
			r.members[role] = append(r.members[role], member)
		})
	}
	err := read("SELECT FROM_USER, FROM_HOST, TO_USER, TO_HOST FROM mysql.role_edges")
	if refusedWith(err, errNoSuchTable) { // MariaDB.
		r.mandatory = []grant.Account{{Name: "PUBLIC"}}
		return r, read("SELECT Role, '', User, Host FROM mysql.roles_mapping")
	}
	if err != nil {
		return r, err
	}
	mandatory, err := s.variable(ctx, "mandatory_roles")
	for text := range strings.SplitSeq(mandatory, ",") {
		if account, err := grant.ParseAccount(connection.MySQL, text+lo.Ternary(strings.Contains(text, "@"), "", "@%")); err == nil {
			r.mandatory = append(r.mandatory, account)
		}
	}
	return r, err
}

// variable returns "" for one that the server lacks.
func (s server) variable(ctx context.Context, name string) (value string, err error) {
	err = s.each(ctx, "SHOW GLOBAL VARIABLES LIKE '"+name+"'", nil, []any{new(string), &value}, func() {})
	return value, err
}

// holders returns those who have what an account has, at any remove. What the nameless account has, all may.
func (r roles) holders(account grant.Account) (members []grant.Account, everyone bool) {
	seen := map[grant.Account]bool{account: true}
	for queue := []grant.Account{account}; len(queue) > 0; queue = queue[1:] {
		everyone = everyone || queue[0].Name == "" || slices.Contains(r.mandatory, queue[0])
		for _, member := range r.members[queue[0]] {
			if !seen[member] {
				seen[member], members, queue = true, append(members, member), append(queue, member)
			}
		}
	}
	slices.SortFunc(members, func(a, b grant.Account) int { return cmp.Compare(a.String(), b.String()) })
	return members, everyone
}

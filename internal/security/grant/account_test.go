package grant_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/security/grant"
)

func TestParseAccount(t *testing.T) {
	for _, c := range []struct {
		engine        connection.Engine
		text, refusal string
		want          grant.Account
	}{
		{engine: connection.Postgres, text: " ann@shop.example ", want: grant.Account{Name: "ann@shop.example"}},
		{engine: connection.Postgres, text: `"A""nn"`, want: grant.Account{Name: `A"nn`}},
		{engine: connection.Postgres, text: `"public"`, refusal: "nobody's own"},
		{engine: connection.Postgres, text: "pg_database_owner", refusal: "nobody's own"},
		{engine: connection.Postgres, text: strings.Repeat("a", 64), refusal: "63 bytes"},
		{engine: connection.Postgres, text: "ann\u200b", refusal: "invisible"},
		{engine: connection.MySQL, text: "'a@b'@'DB.example'", want: grant.Account{Name: "a@b", Host: "db.example"}},
		{engine: connection.MySQL, text: "ann@%", want: grant.Account{Name: "ann", Host: "%"}},
		{engine: connection.MySQL, text: "ann", refusal: "no host"},
		{engine: connection.MySQL, text: "ann@''", refusal: "no host"},
		{engine: connection.MySQL, text: "''@'%'", refusal: "is empty"},
		{engine: connection.Hive, text: "PUBLIC", refusal: "nobody's own"},
		{engine: connection.Hive, text: "a;b", refusal: "even in quotes"},
	} {
		account, err := grant.ParseAccount(c.engine, c.text)
		if c.refusal != "" {
			assert.ErrorContains(t, err, c.refusal, c.text)
		} else if assert.NoError(t, err, c.text) {
			assert.Equal(t, c.want, account)
		}
	}
}

package sqllineage_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/sqllineage"
)

func TestLimitsCountAScriptWithItsVariables(t *testing.T) {
	const script = "SELECT ${list} FROM t; -- Neither comments nor empty statements count;\n;; SELECT ';' FROM t"
	variables := map[string]string{"list": "alpha, beta"}
	size := len(strings.Replace(script, "${list}", variables["list"], 1))
	for _, dialect := range []sqllineage.Dialect{sqllineage.Hive, sqllineage.MySQL} {
		parse := func(limits sqllineage.Limits) error {
			_, err := sqllineage.Parse(script, sqllineage.Options{Dialect: dialect, Variables: variables, Limits: limits})
			return err
		}
		require.NoError(t, parse(sqllineage.Limits{Bytes: size, Statements: 2, Words: 10, StatementWords: 6}), dialect)
		for _, limits := range []sqllineage.Limits{{Bytes: size - 1}, {Statements: 1}, {Words: 9}, {StatementWords: 5}} {
			assert.ErrorIs(t, parse(limits), sqllineage.ErrTooLarge, "%s, %+v", dialect, limits)
		}
	}
}

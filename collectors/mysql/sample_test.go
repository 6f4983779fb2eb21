package mysql_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/collectors/mysql"
)

func (s server) testSampler(t *testing.T) {
	s.Database(t, "shop", "CREATE TABLE `a``b; c` (`v``?` text, n bigint); CREATE TABLE hidden (`v``?` text, n bigint);"+
		"INSERT INTO `a``b; c` VALUES ('手机号码很长', 12), (NULL, 3), ('unread', 4);"+
		"CREATE VIEW slow AS SELECT SLEEP(600) AS `v``?`, n FROM `a``b; c`;"+
		"CREATE FUNCTION f() RETURNS int DETERMINISTIC MODIFIES SQL DATA BEGIN INSERT INTO hidden VALUES ('x', 1); RETURN 1; END;"+
		"CREATE VIEW writing AS SELECT f() AS `v``?`, 1 AS n")
	url := s.Account(t, "sampler")
	s.Run(t, "GRANT SELECT ON shop.`a``b; c` TO sampler; GRANT SELECT ON shop.slow TO sampler; GRANT SELECT ON shop.writing TO sampler")

	sampler, err := mysql.OpenSampler(t.Context(), url+"/shop", collectors.SampleLimits{Rows: 2, Characters: 4, Time: 2 * time.Second})
	require.NoError(t, err)
	defer sampler.Close(t.Context())
	assert.False(t, sampler.Reaches([]string{"another", "t"}))
	var values [2][]string
	sample := func(table string) error {
		values = [2][]string{}
		return sampler.Sample(t.Context(), []string{"shop", table}, []string{"v`?", "n"},
			func(column int, text string) { values[column] = append(values[column], text) })
	}
	assert.ErrorContains(t, sample("hidden"), collectors.SampleDenied)
	assert.ErrorContains(t, sample("slow"), collectors.SampleTooSlow)
	assert.Equal(t, &collectors.TableError{Code: "1792"}, sample("writing"))
	require.NoError(t, sample("a`b; c"))
	assert.Equal(t, [2][]string{{"手机号码"}, {"12", "3"}}, values)
}

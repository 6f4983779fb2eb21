package link_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/headwater-catalog/headwater/internal/bi/link"
)

func TestConnectionsLeadToTheNamesOfCollectorsAndEngines(t *testing.T) {
	for connection, want := range map[string][2]string{
		"shop": {"shop", "t"},
		"postgresql+psycopg2://me:XXXXXXXXXX@DB/Shop":                  {"postgres://db:5432", "Shop.public.t"},
		"postgresql://me:s3cr/t?#@x@db:6432/shop?sslmode=require":      {"postgres://db:6432", "shop.public.t"},
		"jdbc:postgresql://db:5432/shop?user=a@b&password=s3cr@t":      {"postgres://db:5432", "shop.public.t"},
		"jdbc:postgresql://db/a.b?currentSchema=sales,public":          {"postgres://db:5432", `"a.b".sales.t`},
		"postgresql://[::1]/shop":                                      {"postgres://[::1]:5432", "shop.public.t"},
		"postgresql://db":                                              {"postgres://db:5432", "t"},
		"mariadb+pymysql://me@db/shop":                                 {"mysql://db:3306", "shop.t"},
		"jdbc:sqlserver://db:1433;databaseName=shop;password=s3cr@t;x": {"sqlserver://db:1433", "shop.dbo.t"},
		"trino://me@trino:8080/hive/dw":                                {"trino://trino:8080", "hive.dw.t"},
		"snowflake://me:s3cret@org-acct/DB/RAW?warehouse=w":            {"snowflake://org-acct", "DB.RAW.t"},
		"bigquery://project/dataset":                                   {"bigquery", "project.dataset.t"},
		"jdbc:hive2://hs2:10000/dw;ssl=true":                           {"hive://hs2:10000", "dw.t"},
		"sqlite:////srv/shop.db":                                       {"sqlite:srv/shop.db", "t"},
		"jdbc:oracle:thin:me/s3cret@db:1521/shop":                      {"oracle://db:1521", "t"},
		"jdbc:oracle:thin:me/s3cret@//db/shop":                         {"oracle://db:1521", "t"},
		"jdbc:hive2://hs2:10000/dw;principal=hive/_HOST@EXAMPLE.COM":   {"hive://hs2:10000", "dw.t"},
		"jdbc:trino://trino:8080/hive/dw?SSLKeyStorePassword=s3cr@t":   {"trino://trino:8080", "hive.dw.t"},
		"jdbc:snowflake://org-acct.snowflakecomputing.com/?db=DB":      {"snowflake://org-acct", "DB.public.t"},
		"jdbc:mysql:aurora://me:s3cret@db/shop":                        {"mysql://db:3306", "shop.t"},
		"jdbc:sqlserver://db:1433;password={a;s3cr@t};databaseName=x":  {"sqlserver://db:1433", "x.dbo.t"},
		"jdbc:db2://db:50000/shop:user=me;password=s3cr@t;":            {"db2://db:50000/shop", "t"},
		"jdbc:teradata://db/USER=me,PASSWORD=s3cret":                   {"teradata://db", "t"},
		"postgresql://me:s3cret&pwd=x@db/shop":                         {"postgres://db:5432", "shop.public.t"},
		"postgresql://me:12/s3cret=@db/shop":                           {"postgres://db:5432", "shop.public.t"},
		"postgresql://me:s3@cr/t@db/shop?options=a@b":                  {"postgres://db:5432", "shop.public.t"},
		"sqlite:////srv/a@b.db":                                        {"sqlite:srv/a@b.db", "t"},
		"host=db password=s3cret":                                      {"host=db", "t"},
	} {
		l := link.Parse(connection)
		assert.Equal(t, want, [2]string{l.Source, l.Qualify(l.Platform, "t")}, connection)
	}
}

func TestAConnectionThatIsNotUnderstoodLosesItsCredentialsToo(t *testing.T) {
	for _, connection := range []string{
		"jdbc:postgresql:shop?sslpassword=s3cret",
		"jdbc:redshift:iam://cluster:us-west-2/shop?AccessKeyID=a&SecretAccessKey=s3cret",
		"jdbc:mysql://(host=db,user=me,password=s3cret)/shop",
		"jdbc:exa:db:8563;accessToken=s3cret",
	} {
		assert.NotContains(t, fmt.Sprint(link.Parse(connection)), "s3cret")
	}
}

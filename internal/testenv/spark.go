package testenv

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const sparkStore Store = "spark"

// SparkServer is Spark's Thrift server, on a metastore of its own. Its time zone is Asia/Shanghai.
type SparkServer struct {
	URL       string // It takes any user, by SASL.
	Metastore string

	// The hosts and ports of its other listeners. Secure and HTTP want User and Password.
	NoSASL, Secure, HTTP            string
	CertificateFile, User, Password string
}

// SharedSpark returns a server that lasts as long as the stores of `make test-engines`, as a start is costly. Tests
// keep apart by database. HEADWATER_TEST_SPARK_INSTANCE names an instance of scripts/stores to use instead.
func SharedSpark(t testing.TB) SparkServer {
	t.Helper()
	s := &Stores{t: t, instance: cmp.Or(os.Getenv("HEADWATER_TEST_SPARK_INSTANCE"), privatePrefix()+"spark")}
	s.Start(sparkStore)
	folder := s.run("folder", sparkStore)
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(folder, name))
		require.NoError(t, err)
		return strings.TrimSpace(string(text))
	}
	return SparkServer{
		URL: s.URL(sparkStore), Metastore: s.URL(Metastore),
		NoSASL: "127.0.0.1:" + read("bare-port"), Secure: "127.0.0.1:" + read("secure-port"), HTTP: "127.0.0.1:" + read("http-port"),
		CertificateFile: filepath.Join(folder, "home", "certificate.pem"), User: "headwater", Password: read("home/password"),
	}
}

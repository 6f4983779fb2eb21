package testenv

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// Metastore is a Hive 2.3 metastore, which only [PrivateStores] starts.
const Metastore Store = "metastore"

// StartHive connects a real Hive to a metastore until t ends. Its commands are DDL.
func StartHive(t testing.TB, metastoreURL string) *JavaShell {
	t.Helper()
	return startJavaShell(t, []string{filepath.Join(script(t, "install", "metastore"), "*")}, "metastore/HiveShell.java", metastoreURL)
}

// OpenFolder returns an empty folder that a server's account may write to, and removes it when t ends.
func OpenFolder(t testing.TB) string {
	t.Helper()
	folder, err := os.MkdirTemp("", "headwater-open") //nolint:usetesting // Others cannot enter t.TempDir.
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(folder)) })
	require.NoError(t, os.Chmod(folder, 0o777))
	return folder
}

// Spark returns the folder of Spark's programs, and the class path of OpenLineage's listener.
func Spark(t testing.TB) (bin, listener string) {
	t.Helper()
	return script(t, "install", "spark"), filepath.Join(script(t, "install", "openlineage-spark"), "*")
}

// JavaHome returns the top folder of a Java that Spark runs on.
func JavaHome(t testing.TB) string {
	t.Helper()
	return filepath.Dir(script(t, "install", "java"))
}

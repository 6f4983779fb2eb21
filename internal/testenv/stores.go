package testenv

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// Store is a kind of server, by the name that scripts/stores knows it.
type Store string

// The stores of the full profile.
const (
	Postgres   Store = "postgres"
	Neo4j      Store = "neo4j"
	OpenSearch Store = "opensearch"
)

// Stores are servers that belong to one test, which may stop and start them.
// Each keeps its data and its URL while it is stopped.
type Stores struct {
	t        testing.TB
	instance string
	stores   []Store
	env      []string // More variables for scripts/stores.
}

// PrivateStores starts empty servers, all three if none is named, and removes them when t ends.
// That takes many seconds: a test that never stops a server should use the shared ones.
func PrivateStores(t testing.TB, stores ...Store) *Stores {
	t.Helper()
	return privateStores(t, nil, stores...)
}

func privateStores(t testing.TB, env []string, stores ...Store) *Stores {
	t.Helper()
	s := &Stores{t: t, instance: privatePrefix() + randomName(), stores: stores, env: env}
	t.Cleanup(func() { s.run("remove") })
	s.Start()
	return s
}

// DurableStores is PrivateStores for a test that crashes them: PostgreSQL syncs its files. They have not been started.
func DurableStores(t testing.TB, stores ...Store) *Stores {
	t.Helper()
	s := &Stores{t: t, instance: privatePrefix() + randomName() + "-durable", stores: stores}
	t.Cleanup(func() { s.run("remove") })
	return s
}

// Standby starts a streaming standby of this PostgreSQL.
func (s *Stores) Standby() *Stores {
	s.t.Helper()
	return privateStores(s.t, []string{"HEADWATER_STANDBY_OF=" + s.instance}, Postgres)
}

// URL returns the address of one server.
func (s *Stores) URL(store Store) string {
	s.t.Helper()
	return s.run("url", store)
}

// Start returns once the named servers, or all of them, are ready. Running ones are left alone.
func (s *Stores) Start(stores ...Store) {
	s.t.Helper()
	s.run("start", stores...)
}

// Stop returns once the named servers, or all of them, have exited.
func (s *Stores) Stop(stores ...Store) {
	s.t.Helper()
	s.run("stop", stores...)
}

// Kill ends a server and its child processes by SIGKILL.
func (s *Stores) Kill(store Store) {
	s.t.Helper()
	s.run("kill", store)
}

// MoveData restarts a server with its files in another folder, which may be on another disk.
func (s *Stores) MoveData(store Store, folder string) {
	s.t.Helper()
	s.Stop(store)
	home, moved := filepath.Join(s.run("folder", store), "home"), filepath.Join(folder, s.instance)
	output(s.t, "mv", home, moved)
	s.t.Cleanup(func() {
		s.Stop(store)
		require.NoError(s.t, os.RemoveAll(moved))
	})
	require.NoError(s.t, os.Symlink(moved, home))
	s.Start(store)
}

func (s *Stores) run(command string, stores ...Store) string {
	s.t.Helper()
	if len(stores) == 0 {
		stores = s.stores
	}
	args := slices.Concat(s.env, []string{filepath.Join(Root(s.t), "scripts", "stores"), command, s.instance})
	for _, store := range stores {
		args = append(args, string(store))
	}
	return output(s.t, "env", args...)
}

// privatePrefix names an instance after the one that `make test` started, which then also
// removes the servers of a test that was killed before its clean-up.
func privatePrefix() string {
	return cmp.Or(os.Getenv("HEADWATER_TEST_INSTANCE"), "test") + "_"
}

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

// ownerTree is as a spreadsheet saves it.
const ownerTree = "Our people;;;\r\n\r\nName;Type;Parent;Left on\r\n" +
	"data;Business group;;\r\nplatform;Team;data;\r\nsales;Team;data;\r\nana;Person;platform;\r\nben;Person;platform;\r\ncai;Person;sales;31.03.2020\r\n"

// importTree imports ownerTree, after a dry run that must store nothing.
func (s *server) importTree() {
	s.t.Helper()
	text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(ownerTree)
	require.NoError(s.t, err)
	path := filepath.Join(s.t.TempDir(), "people.csv")
	require.NoError(s.t, os.WriteFile(path, []byte(text), 0o600))
	require.Contains(s.t, s.mustCLI("owners", "import", path, "--dry-run"), "6 added")
	require.Contains(s.t, s.mustCLI("owners", "import", path), "6 added")
}

// splitAndUndo splits off from a team the datasets that fit a pattern, which must be so many, and takes that back.
// It calls between while the split is in force. The new team is "offshoot".
func (s *server) splitAndUndo(team, pattern string, datasets int, between func()) {
	s.t.Helper()
	state := func() string {
		return string(s.query(`{ ownershipRules { nodes { name pattern owner { name } datasetCount } }
			owners { nodes { name leftAt parent { name } datasets { nodes { name owners { role origin since rule } } } } } }`, nil, nil).Data)
	}
	before, owned := state(), s.countOwned(team)
	id := s.planReorg("split", team, "--part", "offshoot,pattern="+pattern)
	require.Equal(s.t, before, state(), "a preview changes nothing")

	s.mustCLI("reorg", "apply", id)
	require.Equal(s.t, []int{owned - datasets, datasets}, []int{s.countOwned(team), s.countOwned("offshoot")})
	between()

	s.mustCLI("reorg", "undo", id)
	require.Equal(s.t, before, state())
	require.Equal(s.t, []int{owned, 0}, []int{s.countOwned(team), s.countOwned("offshoot")})
}

func (s *server) planReorg(args ...string) string {
	s.t.Helper()
	var planned struct{ ID string }
	require.NoError(s.t, json.Unmarshal([]byte(s.mustCLI(append(append([]string{"reorg"}, args...), "--format", "json")...)), &planned))
	return planned.ID
}

// countOwned returns how many datasets search finds under an owner.
func (s *server) countOwned(owner string) int {
	s.t.Helper()
	s.settle()
	var data struct{ Search struct{ TotalCount int } }
	s.query(`query ($owner: String!) { search(filter: {owners: [$owner]}) { totalCount } }`, object{"owner": owner}, &data)
	return data.Search.TotalCount
}

func TestOwnersAreImportedRuledAndReorganised(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)
	s.submitSQL("load", `CREATE TABLE shop.orders (id INT); CREATE TABLE shop.payments (id INT); CREATE TABLE tmp.pay_x (id INT);
		CREATE TABLE mart.sales AS SELECT id FROM shop.orders; CREATE TABLE mart.payouts AS SELECT id FROM shop.payments`)
	source := s.text(`{ sources { name } }`, "sources.name")

	bad := filepath.Join(t.TempDir(), "bad.csv")
	require.NoError(t, os.WriteFile(bad, []byte(ownerTree+"dee;Person;sails;\r\n"), 0o600))
	refused := s.cli("owners", "import", bad)
	assert.Equal(t, 1, refused.status)
	assert.Contains(t, refused.stderr, "\n  line 10: the parent of \"dee\" is \"sails\"")
	s.importTree()

	assert.Contains(t, s.mustCLI("owners", "rule", "set", "shop", "--source", source, "--database", "shop", "--owner", "platform", "--gives-rights"), "2 datasets")
	s.mustCLI("owners", "rule", "set", "payish", "--pattern", "pay*", "--owner", "platform")
	s.mustCLI("owners", "assign", "cai", "mart.payouts")
	s.submitSQL("later", `CREATE TABLE shop.paybacks (id INT)`)
	assert.Equal(t, 4, s.countOwned("platform"))

	user := func(name, owner string) *server {
		return s.addUser(name, fmt.Sprintf("roles: VIEWER, owners: %q", s.text(fmt.Sprintf(`{ owner(name: %q) { id } }`, owner), "owner.id")))
	}
	ana, cai, team := user("ana", "ana"), user("cai", "cai"), user("rota", "platform")
	owns := func(caller *server, name string) bool {
		var data struct{ Viewer struct{ Owns bool } }
		caller.query(`query ($id: ID!) { viewer { owns(target: $id) } }`, object{"id": s.text(fmt.Sprintf(`{ dataset(name: %q) { id } }`, name), "dataset.id")}, &data)
		return data.Viewer.Owns
	}
	assert.True(t, owns(ana, "shop.paybacks"))
	assert.False(t, owns(ana, "tmp.pay_x"), "a name alone gives no rights")
	assert.False(t, owns(cai, "mart.payouts"), "a leaver has none")

	var during time.Time
	s.splitAndUndo("platform", "pay*", 3, func() {
		during = time.Now()
		assert.False(t, owns(team, "shop.payments"))
		assert.True(t, owns(team, "shop.orders"))
	})
	history := s.mustCLI("owners", "history", "shop.payments", "--as-of", during.Format(time.RFC3339Nano))
	assert.Contains(t, history, "offshoot")
	assert.NotContains(t, history, "platform")

	s.query(`mutation ($source: String!, $at: Time!) { recordUsage(input: {source: $source, feed: "log", id: "1", accesses: [
		{at: $at, dataset: "mart.payouts", user: "BEN@10.0.0.7", writes: 3}, {at: $at, dataset: "mart.sales", user: "cai", reads: 2}]}) { repeated } }`,
		object{"source": source, "at": time.Now()}, nil)
	queue := s.mustCLI("owners", "queue")
	assert.Regexp(t, `mart.payouts .* owner_left +ben +3 writes by BEN@10.0.0.7`, queue)
	assert.Regexp(t, `mart.sales .* no_owner +sales +2 reads by cai`, queue, "a leaver's team is suggested")
	s.mustCLI("reorg", "apply", s.planReorg("hand-over", "cai", "--to", "sales"))
	assert.NotContains(t, s.mustCLI("owners", "queue"), "mart.payouts")

	merge := s.planReorg("merge", "platform", "--into", "sales")
	assert.False(t, owns(team, "mart.payouts"))
	s.mustCLI("reorg", "apply", merge)
	assert.True(t, owns(team, "shop.orders") && owns(ana, "shop.orders") && owns(team, "mart.payouts"), "its users act for the heir")

	s.mustCLI("reorg", "apply", s.planReorg("move", "ana", "--top"))
	conflict := s.cli("reorg", "undo", merge)
	assert.Equal(t, 1, conflict.status)
	assert.Contains(t, conflict.stderr, `"ana" has been moved again`)
	assert.Contains(t, s.mustCLI("reorg", "undo", merge, "--partly"), "NOT UNDONE")
	assert.Regexp(t, `(?m)^  platform +team.*\n    ben `, s.mustCLI("owners", "list"))
}

package ownership_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres/pgownership"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
)

func TestImport(t *testing.T) {
	t.Parallel()
	service := ownership.New(pgownership.New(pgtest.Open(t)))
	load := func(text string) (ownership.Import, error) { return service.ImportTree(t.Context(), "t", text, false) }
	const clean = "name,kind,parent,display name,left\nzoë,person,pay,\"Roe, Zoë\",2026-03-31\npay,team,eng,,\neng,group,,,\n"
	first, err := load(clean)
	require.NoError(t, err)
	require.Equal(t, 3, first.Added)
	unchanged := func(t *testing.T, text string) {
		again, err := load(text)
		require.NoError(t, err)
		assert.Equal(t, ownership.Import{Unchanged: 3}, again)
	}

	for name, text := range map[string]string{
		"a spreadsheet's": "\ufeffOur people;;\r\n\r\nName;Type;Parent;Full Name;Left on\r\nZOË; Person ;PAY;Roe, Zoë;31.03.2026\r\n;;;;\r\npay;TEAM;eng;;no\r\neng;Business group;;;",
		"in Chinese":      "名称\t类型\t上级\t离职日期\nzoë\t个人\tpay\t2026年3月31日\npay\tｔｅａｍ\teng\t否\neng\t事业群\n",
		"American":        "name,kind,left\nzoë,person,3/31/2026 12:00 AM\npay,team,\neng,group,FALSE\n",
		"from a Mac":      "name,kind\nzoe\u0308,person\npay,team\neng,group\n",
		"a plain yes":     "name,kind,has left\nzoë,person,yes\npay,team,\neng,group,\n",
		"fewer columns":   "kind,name\nperson,zoë\nteam,pay\ngroup,eng\n",
	} {
		t.Run(name, func(t *testing.T) { unchanged(t, text) })
	}

	for other, want := range map[string]string{"31/03/2026": "2026-02-01", "3/31/2026": "2026-01-02"} {
		dry, err := service.ImportTree(t.Context(), "t", "name,kind,left\nx,person,01/02/2026\ny,person,"+other+"\n", true)
		require.NoError(t, err)
		assert.Contains(t, dry.Owners[0].Differences, ownership.Difference{Field: "left", After: want})
	}

	const header = "name,kind,parent,left\nfine,team,eng,\n"
	ring := strings.Join(lo.Times(20_000, func(i int) string { return fmt.Sprintf("t%d,team,t%d,\n", i, (i+1)%20_000) }), "")
	for _, c := range [][2]string{
		{header + "x,team,nobody,\n", `line 3: the parent of "x" is "nobody", which is neither in the file nor in the catalog`},
		{header + "x,team,y,\n\ny,team,x,\nz,team,x,\n", "1 problem:\nline 5: its parent would make a cycle: y → x → y"},
		{header + "eng,group,pay,\n", "line 3: its parent would make a cycle: eng → pay → eng"},
		{header + "x,team,X,\n", "line 3: its parent would make a cycle: x → x"},
		{header + ring, "line 20002: its parent would make a cycle: t19999 → t0 → t1 → t2 → t3 → t4 → t5 → t6 → t7 → t8 → … → t19999"},
		{header + "x,person,zoë,\n", "line 3: the parent of \"x\" is \"zoë\", who is a person"},
		{header + "FINE,team,pay,\n", `line 3: line 2 already has "FINE"`},
		{header + "x,squad,,\n,team,,\n", "line 3: the kind of \"x\" must be group, team or person, not \"squad\"\nline 4: an owner's name is empty"},
		{header + "x,person,,01/02/2026\n", `"01/02/2026" may be either day: write 2026-02-01 or 2026-01-02`},
		{header + "x,person,,01/02/2026\ny,person,,31/03/2026\nz,person,,03/31/2026\n", "1 problem:\nline 3: "},
		{header + "x,person,,soon\n", `line 3: ` + "`left`" + ` must be yes, no or a date`},
		{header + "Ren\ufffd,person,,\n", "line 3: the line is not UTF-8"},
		{header + "\"x,person,,\ny,team,,\n", "line 3: a quoted cell is not closed"},
		{header + "x,person,pa", "line 3: the file ends after 3 of the row's 4 cells"},
		{header + strings.Repeat("x,,,\n", 30), "\nand 10 more"},
		{header + strings.Repeat("x,team,,\n", ownership.MaxFileRows), "more than the limit of 100000 rows"},
		{header + "x,\ufffd\ufffd,,\n", "line 3: the line is not UTF-8"},
		{"name,kind,\ufffd\u03fc\ufffd\nx,team,eng\n", "line 1: the line is not UTF-8"},
		{"\ufffd\ufffd,\ufffd\ufffd\nx,team\n", "it is not UTF-8 text"},
		{header + "pay,person,eng,\n", `1 problem:` + "\n" + `line 3: "pay" cannot be a person, as it is the parent of 1 owner`},
		{"name,kind\npay,person\nzoë,person\n", `line 2: "pay" cannot be a person`},
		{"name,kind\n", "no rows"},
		{"name,boss\nx,y\n", "no header with both `name` and `kind`"},
	} {
		_, err := load(c[0])
		assert.ErrorContains(t, err, c[1])
		assert.NotEqual(t, catalog.CodeInternal, catalog.CodeOf(err))
	}
	unchanged(t, clean)
	for range 2 {
		dry, err := service.ImportTree(t.Context(), "t", header, true)
		require.NoError(t, err)
		assert.Equal(t, 1, dry.Added, "neither a bad file nor a dry run stores its good rows")
	}
}

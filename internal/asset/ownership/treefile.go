package ownership

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/csvfile"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/mistakes"
)

// Limits on a file of owners.
const (
	MaxFileBytes = 12 << 20 // As JSON, it still fits a request.
	MaxFileRows  = 100_000
)

// column is what the cells below one heading hold.
type column string

const (
	columnName        column = "name"
	columnKind        column = "kind"
	columnParent      column = "parent"
	columnDisplayName column = "display name"
	columnEmail       column = "email"
	columnLeft        column = "left"
)

var layout = csvfile.Layout[column]{
	Required: [2]column{columnName, columnKind},
	Spellings: map[column][]string{
		columnName:        {"name", "owner", "ownername", "login", "username", "handle", "名称", "账号"},
		columnKind:        {"kind", "type", "ownerkind", "ownertype", "类型"},
		columnParent:      {"parent", "parentname", "parentteam", "memberof", "上级"},
		columnDisplayName: {"displayname", "fullname", "显示名称", "姓名"},
		columnEmail:       {"email", "emailaddress", "mail", "邮箱"},
		columnLeft:        {"left", "leftat", "lefton", "hasleft", "leavedate", "leavingdate", "enddate", "离职", "离职日期"},
	},
}

var kinds = map[string]governance.OwnerKind{
	"person": governance.Person, "user": governance.Person, "employee": governance.Person, "个人": governance.Person, "人员": governance.Person,
	"team": governance.Team, "团队": governance.Team,
	"group": governance.Group, "businessgroup": governance.Group, "业务组": governance.Group, "事业群": governance.Group,
}

// entry is a row whose cells have been read.
type entry struct {
	csvfile.Row[column]

	name    string
	kind    governance.OwnerKind
	hasLeft bool
	leftAt  time.Time // Zero if the row gives no date.
}

// readTree returns a file's entries, and the headings that it does not know. It fails with every row that it cannot read.
func readTree(text string) (entries []entry, ignored []string, err error) {
	if len(text) > MaxFileBytes {
		return nil, nil, catalog.LimitExceeded("the file has more than the limit of %d MiB", MaxFileBytes>>20)
	}
	file, err := layout.Open(norm.NFC.String(text)) // An accent typed in another way must not make a second owner.
	if err != nil {
		return nil, nil, catalog.Invalid("the file cannot be read: %v", err)
	}
	var dates csvfile.Dates
	for row := range file.Rows() {
		dates.Learn(row.Get(columnLeft))
	}
	var found mistakes.List
	lines := map[string]int{}
	for row := range file.Rows() {
		if len(entries)+len(found) == MaxFileRows {
			return nil, nil, catalog.LimitExceeded("the file has more than the limit of %d rows", MaxFileRows)
		}
		e, err := readEntry(row, dates)
		switch first := lines[strings.ToLower(e.name)]; {
		case err != nil:
			found.Add(row.Line, "%v", err)
		case first > 0:
			found.Add(row.Line, "line %d already has %.80q, and an owner has one parent", first, e.name)
		default:
			entries, lines[strings.ToLower(e.name)] = append(entries, e), row.Line
		}
	}
	if len(entries)+len(found) == 0 {
		return nil, nil, catalog.Invalid("the file has a header, but no rows")
	}
	return entries, file.Ignored, found.Err("imported")
}

func readEntry(row csvfile.Row[column], dates csvfile.Dates) (entry, error) {
	e := entry{Row: row, name: row.Get(columnName), kind: kinds[csvfile.Fold(row.Get(columnKind))]}
	switch texts := e.name + row.Get(columnParent) + row.Get(columnDisplayName) + row.Get(columnEmail) + row.Get(columnKind) + row.Get(columnLeft); {
	case row.Damage != nil:
		return e, row.Damage
	case strings.ContainsRune(texts, unicode.ReplacementChar):
		// JSON carries only UTF-8, so a client has put this in place of what was not.
		return e, csvfile.ErrNotUTF8
	case strings.Contains(texts, "\n"):
		return e, errors.New("a cell runs over several lines: look for a stray double quote")
	}
	change := governance.OwnerChange{Name: e.name, DisplayName: new(row.Get(columnDisplayName)), Email: new(row.Get(columnEmail))}
	if err := change.Check(); err != nil {
		return e, err
	}
	if e.kind == "" {
		return e, fmt.Errorf("the kind of %.80q must be group, team or person, not %.40q", e.name, row.Get(columnKind))
	}
	var isFlag bool
	if e.hasLeft, isFlag = csvfile.Flag(row.Get(columnLeft)); isFlag {
		return e, nil
	}
	leftAt, err := dates.Time(row.Get(columnLeft))
	if err != nil {
		return e, fmt.Errorf("`left` must be yes, no or a date, but %w", err)
	}
	e.hasLeft, e.leftAt = true, leftAt
	return e, nil
}

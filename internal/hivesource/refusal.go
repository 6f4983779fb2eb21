package hivesource

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/headwater-catalog/headwater/internal/hivesource/tcli"
)

// Reason is why a server refused, as far as callers tell the causes apart.
type Reason int

// The reasons.
const (
	Unknown Reason = iota
	Denied         // The account lacks a right.
	Missing        // A database, a table or a column is not there.
	TooSlow        // The server's time limit ran out.
)

// Refusal is a statement that the server turned down, or that failed there. It leaves out the server's own message,
// which may quote a value.
type Refusal struct {
	Code   string // Spark's name for the error, else Hive's number, else the SQLSTATE.
	Reason Reason
}

func (r *Refusal) Error() string { return "the server refused with the code " + r.Code }

var (
	// sparkCondition is anchored, so that it cannot match within a value.
	sparkCondition = regexp.MustCompile(`^(?:[\w.]+Exception: |Error running query: )*\[([A-Z][A-Z0-9_.]{1,100})\]`)
	sqlState       = regexp.MustCompile(`^[0-9A-Z]{5}$`)
	denial         = regexp.MustCompile(`AccessControlException|AuthorizationException|Permission denied`)
)

// missing has Spark's conditions, less what follows their dots, and Hive's numbers.
var missing = map[string]bool{
	"TABLE_OR_VIEW_NOT_FOUND": true, "SCHEMA_NOT_FOUND": true, "UNRESOLVED_COLUMN": true,
	"10001": true, "10002": true, "10004": true, "10072": true,
}

func refusalOf(status *tcli.Status) error {
	if status.Code != tcli.StatusCode_ERROR && status.Code != tcli.StatusCode_INVALID_HANDLE {
		return nil
	}
	return newRefusal(status.SqlState, status.ErrorCode, status.ErrorMessage)
}

func newRefusal(state string, number int32, message string) *Refusal {
	r := &Refusal{Code: cmp.Or(sqlState.FindString(state), "ERROR")}
	if match := sparkCondition.FindStringSubmatch(message); match != nil {
		r.Code = match[1]
	} else if number != 0 {
		r.Code = strconv.Itoa(int(number))
	}
	switch family, _, _ := strings.Cut(r.Code, "."); {
	case missing[family]:
		r.Reason = Missing
	case denial.MatchString(message):
		r.Reason = Denied
	}
	return r
}

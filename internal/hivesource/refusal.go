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
	Unknown       Reason = iota
	Denied               // The account lacks a right.
	Missing              // A database, a table or a column is not there.
	Malformed            // The statement cannot be parsed.
	Mistyped             // A function is not there, or types do not fit together.
	Unpartitioned        // A table has no partitions to list.
	TooSlow              // The server's time limit ran out.
)

// RefusalError is a statement that the server turned down, or that failed there. It leaves out the server's own message,
// which may quote a value.
type RefusalError struct {
	Code   string // Spark's name for the error, else Hive's number, else the SQLSTATE.
	Reason Reason
}

func (r *RefusalError) Error() string { return "the server refused with the code " + r.Code }

var (
	// sparkCondition is anchored, so that it cannot match within a value.
	sparkCondition = regexp.MustCompile(`^(?:[\w.]+Exception: |Error running query: )*\[([A-Z][A-Z0-9_.]{1,100})\]`)
	sqlState       = regexp.MustCompile(`^[0-9A-Z]{5}$`)
	denial         = regexp.MustCompile(`AccessControlException|AuthorizationException|Permission denied`)
)

// reasons are by Spark's conditions, less what follows their dots, and by Hive's numbers.
var reasons = map[string]Reason{
	"TABLE_OR_VIEW_NOT_FOUND": Missing, "SCHEMA_NOT_FOUND": Missing, "UNRESOLVED_COLUMN": Missing,
	"10001": Missing, "10002": Missing, "10004": Missing, "10072": Missing,
	"PARSE_SYNTAX_ERROR": Malformed, "UNRESOLVED_ROUTINE": Mistyped, "DATATYPE_MISMATCH": Mistyped, "10011": Mistyped, "10016": Mistyped,
	"INVALID_PARTITION_OPERATION": Unpartitioned, "EXPECT_TABLE_NOT_VIEW": Unpartitioned, "10241": Unpartitioned,
}

func refusalOf(status *tcli.Status) error {
	if status.Code != tcli.StatusCode_ERROR && status.Code != tcli.StatusCode_INVALID_HANDLE {
		return nil
	}
	return newRefusal(status.SqlState, status.ErrorCode, status.ErrorMessage)
}

func newRefusal(state string, number int32, message string) *RefusalError {
	r := &RefusalError{Code: cmp.Or(sqlState.FindString(state), "ERROR")}
	if match := sparkCondition.FindStringSubmatch(message); match != nil {
		r.Code = match[1]
	} else if number != 0 {
		r.Code = strconv.Itoa(int(number))
	}
	family, _, _ := strings.Cut(r.Code, ".")
	switch r.Reason = reasons[family]; {
	case r.Reason != Unknown:
	case strings.Contains(message, "FAILED: ParseException"): // Hive has only its generic number for this, and for a denial.
		r.Reason = Malformed
	case denial.MatchString(message):
		r.Reason = Denied
	}
	return r
}

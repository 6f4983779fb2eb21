package detect

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// WorthSampling reports whether a column's values could be any that a rule looks for.
func WorthSampling(column catalog.Column) bool {
	class := classOf(column.Type)
	return !column.Nested && (class == textType || class == wideNumber)
}

// ReadsValues reports whether any rule could match a value.
func (r Rules) ReadsValues() bool {
	return slices.ContainsFunc(r, func(rule compiled) bool { return rule.value != nil || valueTests[rule.detector] != nil })
}

// Tally counts the values of one column that each rule matches.
type Tally struct {
	rules   Rules
	matched []int
	sampled int
}

// Tally starts a count.
func (r Rules) Tally() *Tally { return &Tally{rules: r, matched: make([]int, len(r))} }

// Add counts a value, unless it is blank.
func (t *Tally) Add(value string) {
	if value = strings.TrimSpace(shorten(value)); value == "" {
		return
	}
	t.sampled++
	for i, rule := range t.rules {
		if test := valueTests[rule.detector]; test != nil && test(value) ||
			rule.value != nil && len(rule.value.FindString(value)) == len(value) {
			t.matched[i]++
		}
	}
}

// Findings returns the rules that matched more than half of the values. For a secret, one is enough.
func (t *Tally) Findings() Findings {
	found := Findings{}
	for i, rule := range t.rules {
		if matched := t.matched[i]; 2*matched > t.sampled || matched > 0 && rule.detector == Secret {
			found[rule.id] = Evidence{Basis: ByValues, Matched: matched, Sampled: t.sampled}
		}
	}
	return found
}

var valueTests = map[Detector]func(string) bool{
	Email: emailShape.MatchString, Phone: isPhone, ResidentID: isResidentID, BankCard: isBankCard, IBAN: isIBAN,
	IPAddress: isIPAddress, Secret: secretShape.MatchString,
}

var (
	emailShape = regexp.MustCompile(`^[\pL\d._%+'-]+@(?:[\pL\d-]+\.)+\pL{2,}$`)
	// Bare digits are taken for a phone number only in the shape of a Chinese mobile's, as most are ids or times.
	phoneShape = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`\+[1-9][\d ()-]+\d`,
		`(?:(?:00)?86[ -]?)?1[3-9]\d[ -]?\d{4}[ -]?\d{4}`,
		`(?:0\d{2,3}[ -]|\(0\d{2,3}\) ?)\d{3,4} ?\d{4}`,
		`(?:1[ .-])?(?:\([2-9]\d\d\) ?|[2-9]\d\d[ .-])[2-9]\d\d[ .-]\d{4}`,
	}, "|") + `)$`)
	residentShape = regexp.MustCompile(`^[1-8]\d{5}(?:19|20)\d{9}[\dXx]$`)
	cardShape     = regexp.MustCompile(`^(?:4\d{12}(?:\d{3}){0,2}|(?:5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3[0689]\d{12}|(?:35|6\d)\d{14,17})$`)
	ibanShape     = regexp.MustCompile(`^[A-Z]{2}\d{2}[A-Z\d]{11,30}$`)
	secretShape   = regexp.MustCompile(strings.Join([]string{
		`-----BEGIN [A-Z ]*PRIVATE KEY`,
		`\b(?:AKIA|ASIA)[A-Z\d]{16}\b`,             // AWS
		`\bLTAI[A-Za-z\d]{12,20}\b`,                // Alibaba Cloud
		`\bAIza[\w-]{35}`,                          // Google
		`\b(?:gh[pousr]|github_pat)_\w{36,}`,       // GitHub
		`\bxox[abprs]-[A-Za-z\d-]{20,}`,            // Slack
		`\b[sr]k_live_[A-Za-z\d]{20,}`,             // Stripe
		`\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]+`,     // A signed JSON Web Token
		`^\$(?:2[aby]|argon2(?:id|i|d))\$\S{40}`,   // A password's hash
		`\b[a-z][a-z\d+]*://[^\s:/@]+:[^\s/@]+@\w`, // A URL with a password
	}, "|"))

	withoutGaps = strings.NewReplacer(" ", "", "-", "", "(", "", ")", "", ".", "", "+", "")
	ungrouped   = strings.NewReplacer(" ", "", "-", "")
)

func isPhone(value string) bool {
	if !phoneShape.MatchString(value) {
		return false
	}
	digits := len(withoutGaps.Replace(value))
	return digits >= 8 && digits <= 15
}

// isResidentID checks the date of birth and the check character, which is ISO 7064's MOD 11-2.
func isResidentID(value string) bool {
	if !residentShape.MatchString(value) {
		return false
	}
	if _, err := time.Parse("20060102", value[6:14]); err != nil {
		return false
	}
	sum := 0
	for _, r := range value {
		sum = (2*sum + min(int(r-'0'), 10)) % 11 // X stands for 10.
	}
	return sum == 1
}

// isBankCard checks the issuer's prefix, the length and Luhn's digit.
func isBankCard(value string) bool {
	if value = ungrouped.Replace(value); !cardShape.MatchString(value) {
		return false
	}
	sum := 0
	for i, r := range value {
		digit := int(r - '0')
		if (len(value)-i)%2 == 0 {
			digit = 2*digit/10 + 2*digit%10
		}
		sum += digit
	}
	return sum%10 == 0
}

// isIBAN checks ISO 7064's MOD 97-10.
func isIBAN(value string) bool {
	if value = strings.ToUpper(ungrouped.Replace(value)); !ibanShape.MatchString(value) {
		return false
	}
	rest := 0
	for _, r := range value[4:] + value[:4] {
		if r <= '9' {
			rest = (10*rest + int(r-'0')) % 97
		} else {
			rest = (100*rest + int(r-'A') + 10) % 97
		}
	}
	return rest == 1
}

// isIPAddress also takes one address with its mask, as PostgreSQL spells an inet.
func isIPAddress(value string) bool {
	if prefix, err := netip.ParsePrefix(value); err == nil {
		return prefix.IsSingleIP()
	}
	_, err := netip.ParseAddr(value)
	return err == nil
}

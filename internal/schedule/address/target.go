package address

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

const hidden = "[hidden]"

var secretParameter = regexp.MustCompile(`(?i)pass|pwd|secret|token|key|delegation|credential`)

// Target is what an address leads to. Printing it shows nothing.
type Target struct {
	location string
	secrets  []string // The longest first.
}

// Reveal returns the URL or the path, for a collector alone.
func (t Target) Reveal() string { return t.location }

func (Target) String() string { return hidden }

// Redact takes the URL and its secrets out of text. Collectors keep them out of their errors, and this is for
// a driver or a remote server that quotes one all the same.
func (t Target) Redact(text string) string {
	pairs := lo.FlatMap(t.secrets, func(secret string, _ int) []string { return []string{secret, hidden} })
	return strings.NewReplacer(pairs...).Replace(text)
}

func secretURL(holder, text string, reach Reach) (Target, error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF"))
	if text == "" {
		return Target{}, catalog.Invalid("%s is empty or not set on the server", holder)
	}
	text, parsed, err := reach.parse("the URL in "+holder, text)
	if err != nil {
		return Target{}, err
	}

	var written []string
	if end := strings.LastIndex(text, "@"); end >= 0 {
		_, password, _ := strings.Cut(text[len(parsed.Scheme+"://"):end], ":")
		written = append(written, password)
	}
	for parameter := range strings.SplitSeq(parsed.RawQuery, "&") {
		if name, value, _ := strings.Cut(parameter, "="); secretParameter.MatchString(name) {
			written = append(written, value)
		}
	}
	secrets := []string{text}
	for _, secret := range written {
		inPath, _ := url.PathUnescape(secret)
		inQuery, _ := url.QueryUnescape(secret)
		secrets = append(secrets, secret, inPath, inQuery, url.QueryEscape(inPath), url.User(inPath).String())
	}
	secrets = lo.Uniq(lo.Compact(secrets))
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return Target{location: text, secrets: secrets}, nil
}

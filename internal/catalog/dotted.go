package catalog

import "strings"

// splitParts splits a dotted name into at least one part, and unquotes those in double quotes or backticks.
func splitParts(name string) []string {
	var parts []string
	for {
		part, rest, quoted := cutQuoted(name)
		if !quoted {
			end := strings.IndexByte(name, '.')
			if end < 0 {
				end = len(name)
			}
			part, rest = name[:end], name[end:]
		}
		parts = append(parts, part)
		if rest == "" {
			return parts
		}
		name = rest[1:]
	}
}

// JoinName is the reverse of SplitName.
func JoinName(parts ...string) string { return joinParts(parts) }

// SplitName returns the unquoted parts of a table's dotted name.
func SplitName(name string) []string { return splitParts(name) }

// cutQuoted cuts a leading quoted part, if it ends at a dot or at the end of the name.
func cutQuoted(name string) (part, rest string, ok bool) {
	if name == "" || name[0] != '"' && name[0] != '`' {
		return "", "", false
	}
	quote := name[:1]
	for i := 1; i < len(name); i++ {
		if name[i] != quote[0] {
			continue
		}
		rest = name[i+1:]
		if !strings.HasPrefix(rest, quote) {
			return strings.ReplaceAll(name[1:i], quote+quote, quote), rest, rest == "" || rest[0] == '.'
		}
		i++
	}
	return "", "", false
}

// joinParts is the inverse of splitParts. It quotes only the parts that need it.
func joinParts(parts []string) string {
	written := make([]string, len(parts))
	for i, part := range parts {
		if strings.ContainsAny(part, `."`) || strings.HasPrefix(part, "`") {
			part = `"` + strings.ReplaceAll(part, `"`, `""`) + `"`
		}
		written[i] = part
	}
	return strings.Join(written, ".")
}

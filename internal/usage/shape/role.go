package shape

import (
	"iter"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// Kind says what a statement does to its connection.
type Kind uint8

// The kinds.
const (
	Irrelevant Kind = iota
	// Ordinary may read or write tables, temporary ones too.
	Ordinary
	CreateTemporary
	Drop
	Rename
	SetCatalog
	SetPath
	// SetLocalPath holds until EndTransaction.
	SetLocalPath
	ResetPath
	EndTransaction
	DiscardTemporary
	DiscardAll
)

// Role is what a statement's words say of it.
type Role struct {
	Kind   Kind
	tokens tokens
}

// NamesTables reports whether the statement is worth an analysis.
func (r Role) NamesTables() bool { return r.Kind >= Ordinary && r.Kind <= Rename }

func (r Role) namesSchemas() bool { return r.Kind >= SetCatalog && r.Kind <= SetLocalPath }

func roleOf(ts tokens) Role { return Role{Kind: kindOf(ts), tokens: ts} }

func kindOf(ts tokens) Kind {
	switch first, second := ts.at(0), ts.at(1); {
	case first.is("select") && ts.setsPathByFunction():
		return pathKind(ts.has("true"))
	case ts.createsTemporary():
		return CreateTemporary
	case first.is("select", "with", "insert", "replace", "update", "delete", "merge", "truncate", "copy", "load", "from", "table", "(",
		"declare", "explain", "refresh", "export", "import", "unload"):
		return Ordinary
	case first.is("analyze") && second.is("select", "with", "format"): // MariaDB runs the query.
		return Ordinary
	case first.is("set"):
		return setKind(ts)
	case first.is("use") && second.is("role", "warehouse", "secondary") && len(ts) > 2:
		return Irrelevant
	case first.is("use") && second.is("catalog", "database") && len(ts) > 2:
		return SetCatalog
	case first.is("use"):
		return SetPath
	case first.is("reset") && second.is("search_path", "all"):
		return ResetPath
	case first.is("commit", "end", "abort", "rollback") && !ts.has("to"):
		return EndTransaction
	case first.is("discard") && second.is("all"):
		return DiscardAll
	case first.is("discard") && second.is("temp", "temporary"):
		return DiscardTemporary
	case !first.is("create", "alter", "drop", "rename") || !ts.has("table") && !ts.has("view"):
		return Irrelevant
	case first.is("drop"):
		return Drop
	case first.is("rename") || first.is("alter") && ts.hasPair("rename", "to"):
		return Rename
	default:
		return Ordinary
	}
}

func setKind(ts tokens) Kind {
	setting := 1
	if ts.at(1).is("session", "local") {
		setting++
	}
	switch {
	case !ts.at(setting).is("search_path", "schema") && ts.has("select") && ts.has("from"):
		return Ordinary
	case !ts.at(setting).is("search_path", "schema"):
		return Irrelevant
	case ts[len(ts)-1].is("default"):
		return ResetPath
	default:
		return pathKind(ts[1].is("local"))
	}
}

func pathKind(local bool) Kind {
	if local {
		return SetLocalPath
	}
	return SetPath
}

// setsPathByFunction recognizes SELECT set_config('search_path', '…', false), with nothing after it.
func (ts tokens) setsPathByFunction() bool {
	call := 1
	if ts.at(1).is("pg_catalog") {
		call += 2
	}
	return ts.at(call).is("set_config") && ts.at(call+2).value == "search_path" && ts.at(call+4).kind == text && len(ts) == call+8
}

func (ts tokens) createsTemporary() bool {
	if ts.at(0).is("select", "with") {
		return ts.hasPair("into", "temp") && !ts.hasPair("insert", "into") || ts.hasPair("into", "temporary")
	}
	if ts.at(0).is("cache") {
		return ts.has("select")
	}
	object := slices.IndexFunc(ts, func(t token) bool { return t.is("table", "view") })
	return ts.at(0).is("create") && object > 0 &&
		(ts[:object].has("temp") || ts[:object].has("temporary") || ts.at(ts.nameAfter(object)).is("pg_temp"))
}

func definesRoutine(ts tokens) bool {
	object := slices.IndexFunc(ts, func(t token) bool {
		return t.is("procedure", "function", "trigger", "event", "rule", "table", "view", "index", "schema", "database")
	})
	return ts.at(0).is("create") && ts.at(object).is("procedure", "function", "trigger", "event", "rule")
}

// Names yields each word that could name a table, in lower case.
func (r Role) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, t := range r.tokens {
			if name := t.name(); name != "" && !yield(name) {
				return
			}
		}
	}
}

// Targets returns the last part of the name of each table that the statement seems to write, in lower case.
func (r Role) Targets() (names []string) {
	ts := r.tokens
	for i, t := range ts {
		listed := t.is(",") && (r.Kind == Drop || ts[0].is("truncate"))
		if !listed && !t.is("into", "update", "truncate", "copy", "table", "view") &&
			(!t.is("from") || !ts.at(i-1).is("delete")) && (!t.is("to") || r.Kind != Rename) {
			continue
		}
		at := ts.nameAfter(i)
		for ts.at(at + 1).is(".") {
			at += 2
		}
		if name := ts.at(at).name(); name != "" {
			names = append(names, name)
		}
	}
	return lo.Uniq(names)
}

// nameAfter returns where the name starts that follows the keyword at i.
func (ts tokens) nameAfter(i int) int {
	for i++; ; i++ {
		qualifiesName := ts.at(i).is("temp", "temporary") && ts.at(i-1).is("into") && !ts.at(i-2).is("insert", "merge", "replace")
		if !qualifiesName && !ts.at(i).is("table", "only", "if", "not", "exists", "ignore") {
			return i
		}
	}
}

func (t token) name() string {
	if t.kind == quotedName {
		return strings.ToLower(t.value)
	}
	if t.kind == word {
		return strings.ToLower(t.source)
	}
	return ""
}

func (ts tokens) has(word string) bool {
	return slices.ContainsFunc(ts, func(t token) bool { return t.is(word) })
}

func (ts tokens) hasPair(first, second string) bool {
	for i, t := range ts {
		if t.is(first) && ts.at(i+1).is(second) {
			return true
		}
	}
	return false
}

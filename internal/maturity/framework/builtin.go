package framework

import (
	"embed"
	"sync"

	"github.com/samber/lo"
)

//go:embed builtin/*.yaml
var files embed.FS

// BuiltIn returns Headwater's own frameworks.
var BuiltIn = sync.OnceValue(func() []*Framework {
	return lo.Map([]string{"metadata", "security"}, func(name string, _ int) *Framework {
		f := lo.Must(Parse(string(lo.Must(files.ReadFile("builtin/" + name + ".yaml")))))
		f.BuiltIn = true
		return f
	})
})

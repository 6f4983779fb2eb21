package maturity

import (
	"context"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/maturity/framework"
)

// MaxFrameworks is how many of its own a tenant can have.
const MaxFrameworks = 20

// Framework is a framework, and where it came from.
type Framework struct {
	*framework.Framework

	LoadedBy *string // Nil for a built-in one.
	LoadedAt *time.Time
}

// Frameworks returns the built-in ones, and then the tenant's by name.
func (s *Service) Frameworks(ctx context.Context, tenant catalog.Tenant) ([]Framework, error) {
	own, err := s.store.Frameworks(ctx, tenant, "")
	return append(builtIn(), own...), err
}

// Framework returns the one with a name, in any letter case, or is NotFound.
func (s *Service) Framework(ctx context.Context, name string) (Framework, error) {
	return findFramework(ctx, s.store, name)
}

func builtIn() []Framework {
	return lo.Map(framework.BuiltIn(), func(f *framework.Framework, _ int) Framework { return Framework{Framework: f} })
}

func named(name string) func(Framework) bool { return func(f Framework) bool { return f.Name == name } }

func findFramework(ctx context.Context, read Reader, name string) (Framework, error) {
	name = framework.Name(name)
	if err := catalog.CheckName("the framework's name", name); err != nil {
		return Framework{}, err
	}
	if f, found := lo.Find(builtIn(), named(name)); found {
		return f, nil
	}
	own, err := read.Frameworks(ctx, tenantOf(ctx), name)
	if err == nil && len(own) == 0 {
		err = catalog.NotFound("there is no framework named %.80q", name)
	}
	return lo.FirstOrEmpty(own), err
}

// Loading is what loading a framework did, or would do.
type Loading struct {
	framework.Changes

	Framework Framework
	Replaced  bool
}

// Load adds the framework in a file, or replaces the tenant's of that name.
func (s *Service) Load(ctx context.Context, file string, dryRun bool) (*Loading, error) {
	parsed, err := framework.Parse(file)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(builtIn(), named(parsed.Name)) {
		return nil, catalog.Conflict("%q is built in, and cannot be replaced: give the file another name", parsed.Name)
	}
	caller := auth.PrincipalOf(ctx)
	loading := &Loading{Framework: Framework{parsed, &caller.Name, new(s.now())}}
	return loading, s.store.Write(ctx, caller.Tenant, func(tx Tx) error {
		own, err := tx.Frameworks(ctx, caller.Tenant, "")
		if err != nil {
			return err
		}
		former, replaced := lo.Find(own, named(parsed.Name))
		if !replaced && len(own) >= MaxFrameworks {
			return catalog.LimitExceeded("a tenant can have %d frameworks of its own: remove one first", MaxFrameworks)
		}
		if loading.Changes, loading.Replaced = framework.Compare(former.Framework, parsed), replaced; dryRun {
			return nil
		}
		return tx.SaveFramework(ctx, caller.Tenant, loading.Framework)
	})
}

// Remove removes one of the tenant's frameworks, with its attestations and its days. Its assessments stay.
func (s *Service) Remove(ctx context.Context, name string) error {
	tenant := tenantOf(ctx)
	return s.store.Write(ctx, tenant, func(tx Tx) error {
		f, err := findFramework(ctx, tx, name)
		if err != nil {
			return err
		}
		if f.BuiltIn {
			return catalog.Conflict("%q is built in, and cannot be removed", f.Name)
		}
		switch open, err := tx.AssessmentCount(ctx, tenant, AssessmentFilter{Framework: f.Name, State: Applied}); {
		case err != nil:
			return err
		case open > 0:
			return catalog.Conflict("%q has open applications: assess or withdraw them first", f.Name)
		}
		return tx.DeleteFramework(ctx, tenant, f.Name)
	})
}

// Package graph executes GraphQL operations against Headwater's schema. gqlgen writes most of it.
package graph

//go:generate go tool gqlgen generate
//go:generate gofmt -w -r "graphql.MarshalSliceConcurrently(c, n, w, p, f) -> marshalList(c, n, f)" generated.go

// Package limits refuses @defer, so no object needs the path and the group that gqlgen prepares for it.
//go:generate gofmt -w -r "graphql.NewDeferredGroup(c) -> graphql.DeferredGroup{}" generated.go

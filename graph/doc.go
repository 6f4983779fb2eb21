// Package graph executes GraphQL operations against Headwater's schema. gqlgen writes most of it.
package graph

//go:generate go tool gqlgen generate
//go:generate gofmt -w -r "graphql.MarshalSliceConcurrently(c, n, w, p, f) -> marshalList(c, n, f)" generated.go

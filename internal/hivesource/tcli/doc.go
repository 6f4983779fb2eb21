// Package tcli is the part of HiveServer2's Thrift protocol that Headwater speaks, generated from tcli.thrift.
package tcli

//go:generate thrift -out .. --gen go:skip_remote tcli.thrift
//go:generate rm GoUnusedProtection__.go tcli-consts.go
//go:generate gofmt -w tcli.go

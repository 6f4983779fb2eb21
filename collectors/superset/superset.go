// Package superset collects the datasets, charts and dashboards of an Apache Superset through its REST API, and can
// write the catalog's descriptions and warnings back.
package superset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/headwater-catalog/headwater/collectors"
)

const platform = "superset"

// source is one Superset.
type source struct {
	api   *api
	pages string // What links to its pages start with.
	// writes is what is written back, or nil if nothing is touched.
	writes []string
	listed []*dataset
}

// Open returns the Superset at https://USER:PASSWORD@HOST[/PATH]. It does not contact it.
func Open(_ context.Context, location string) (collectors.Source, error) {
	// No error quotes the URL: a password that was not escaped may be in any part of it.
	address, err := url.Parse(location)
	if err != nil || !isWeb(address) || strings.Contains(address.Path+address.Fragment, "@") {
		return nil, errors.New("the URL is not https://USER:PASSWORD@HOST; percent-encode any @, /, ?, #, % or space in the user and the password")
	}
	password, _ := address.User.Password()
	if password == "" {
		return nil, errors.New("the URL needs the user and the password of a Superset account, as in https://USER:PASSWORD@HOST")
	}
	options, err := url.ParseQuery(address.RawQuery)
	known := []string{"provider", "public-url", "write-back"}
	if err != nil || slices.ContainsFunc(slices.Collect(maps.Keys(options)), func(name string) bool { return !slices.Contains(known, name) }) {
		return nil, fmt.Errorf("the URL has an option other than %s", strings.Join(known, ", "))
	}
	account := account{Username: address.User.Username(), Password: password, Provider: cmp.Or(options.Get("provider"), "db")}
	if account.Provider != "db" && account.Provider != "ldap" {
		return nil, errors.New("the URL's provider must be db or ldap")
	}
	base := (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: strings.TrimRight(address.Path, "/")}).String()
	s := &source{api: newAPI(base, account), pages: strings.TrimRight(cmp.Or(options.Get("public-url"), base), "/")}
	if public, err := url.Parse(s.pages); err != nil || !isWeb(public) || public.User != nil || public.RawQuery+public.Fragment != "" {
		return nil, errors.New("the URL's public-url must be such as https://bi.example.com, without credentials or options")
	}
	if s.writes, err = parseWrites(options["write-back"]); err != nil {
		return nil, err
	}
	return s, nil
}

func isWeb(address *url.URL) bool {
	return (address.Scheme == "http" || address.Scheme == "https") && address.Host != ""
}

// Identity implements collectors.Identified.
func (s *source) Identity() collectors.Identity { return collectors.Identity{Collector: platform} }

// List implements collectors.Source. It reads everything whatever the filters, as a dashboard is described by its charts
// and those by their datasets.
func (s *source) List(ctx context.Context, _ collectors.Request, out collectors.Listing) (collectors.Outcome, error) {
	defer s.api.client.CloseIdleConnections()
	site, err := s.api.site(ctx)
	if err != nil {
		return collectors.Outcome{}, err
	}
	site.pages = s.pages
	s.listed = slices.DeleteFunc(inOrder(site.datasets), func(d *dataset) bool { return d.failure != nil })
	return collectors.Outcome{}, site.list(out)
}

package estate

import (
	"strings"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Importance is how much the business says that something matters. It is empty if nobody has said.
type Importance string

// The importances.
const (
	Low      Importance = "LOW"
	Medium   Importance = "MEDIUM"
	High     Importance = "HIGH"
	Critical Importance = "CRITICAL"
)

// Domain is an area of the business, made of sources and databases. Its JSON form is stored.
type Domain struct {
	Name       string     `json:"name"`
	Importance Importance `json:"importance"`
	Places     []Place    `json:"places"`
}

// Place is a source, or a database, schema or folder of one.
type Place struct {
	Source   string  `json:"source"`
	Database *string `json:"database,omitempty"`
}

// Prefix returns what the keys of the place's datasets start with, less the separator.
func (p Place) Prefix(platform catalog.Platform) string {
	if p.Database == nil {
		return ""
	}
	return platform.Key(*p.Database)
}

// Domains has the domains in one source, by the prefixes of their places.
type Domains map[string]*Domain

// Of returns the domain with the narrowest place that holds a dataset, or nil.
func (d Domains) Of(platform catalog.Platform, name string) *Domain {
	if len(d) == 0 {
		return nil
	}
	for key := platform.Key(name); key != ""; {
		key = key[:max(0, strings.LastIndexAny(key, "./:"))]
		if domain := d[key]; domain != nil {
			return domain
		}
	}
	return nil
}

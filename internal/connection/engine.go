package connection

import (
	"github.com/headwater-catalog/headwater/collectors/kinds"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/hivesource"
	"github.com/headwater-catalog/headwater/internal/schedule/address"
)

// Engine is a kind of source that the server can act in. It has the name of its collector.
type Engine string

// The engines.
const (
	Postgres Engine = "postgres"
	MySQL    Engine = "mysql"
	Hive     Engine = "hive" // Or Spark. Rows come through HiveServer2, and clean-up goes to the metastore.
)

// EngineOf returns the engine of a platform, or an Invalid error.
func EngineOf(platform catalog.Platform) (Engine, error) {
	switch platform {
	case "postgres":
		return Postgres, nil
	case "mysql", "mariadb":
		return MySQL, nil
	case "hive", "spark":
		return Hive, nil
	default:
		return "", catalog.Invalid("the server can act in PostgreSQL, MySQL and Hive, but not in %s", platform)
	}
}

// UsesOf returns what the server can do on a platform.
func UsesOf(platform catalog.Platform) []Use {
	switch engine, _ := EngineOf(platform); engine {
	case Postgres, MySQL:
		return []Use{Read, Write, Grant, CleanUp}
	case Hive:
		return []Use{Read, CleanUp}
	default:
		return nil
	}
}

// Reach returns the addresses that the engine takes for a use.
func (e Engine) Reach(use Use) address.Reach {
	if e == Hive && use == Read {
		return address.Reach{Schemes: hivesource.Schemes(), Standardize: hivesource.Standardize, Harmless: hivesource.HarmlessOptions()}
	}
	return address.Reach{Schemes: kinds.Schemes(string(e))}
}

package bi

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Limits on badges.
const (
	MaxBadges     = 100 // Of one dataset.
	MaxLabelRunes = 60
	secretBytes   = 32
)

// Badge is an image of one dataset's status.
type Badge struct {
	Name, Label string
	CreatedBy   string
	CreatedAt   time.Time
}

// Emblem is all that a badge's secret gives its holder the right to.
type Emblem struct {
	Tenant  catalog.Tenant
	Dataset catalog.DatasetID
	Label   string
}

// BadgePath returns where a server has the image of the badge with this secret.
func BadgePath(secret string) string { return "/badges/" + secret + ".svg" }

// CreateBadge returns the badge as stored, and its secret, which is not.
func (s *Service) CreateBadge(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID, badge Badge) (Badge, string, error) {
	if err := cmp.Or(catalog.CheckName("a badge's name", badge.Name), catalog.CheckText("a badge's label", badge.Label)); err != nil {
		return Badge{}, "", err
	}
	if length := utf8.RuneCountInString(badge.Label); length > MaxLabelRunes {
		return Badge{}, "", catalog.LimitExceeded("the label has %d characters, more than the limit of %d", length, MaxLabelRunes)
	}
	random := make([]byte, secretBytes)
	rand.Read(random)
	secret := hex.EncodeToString(random)
	stored, err := s.store.AddBadge(ctx, tenant, id, hashOf(secret), func(dataset catalog.Dataset, others []Badge) (Badge, error) {
		if slices.ContainsFunc(others, func(other Badge) bool { return other.Name == badge.Name }) {
			return Badge{}, catalog.Conflict("%q has a badge named %.80q; revoke that, or choose another name", dataset.Name, badge.Name)
		}
		if len(others) >= MaxBadges {
			return Badge{}, catalog.LimitExceeded("%q has the limit of %d badges; revoke one first", dataset.Name, MaxBadges)
		}
		made := badge
		made.Label = cmp.Or(badge.Label, lo.Ellipsis(dataset.Platform.ShortName(dataset.Name), MaxLabelRunes))
		return made, nil
	})
	return stored, secret, err
}

// RevokeBadge ends a badge for good.
func (s *Service) RevokeBadge(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID, name string) error {
	if err := catalog.CheckName("a badge's name", name); err != nil {
		return err
	}
	return s.store.RemoveBadge(ctx, tenant, id, name)
}

// Badges returns those of each dataset, by name.
func (s *Service) Badges(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]Badge, error) {
	return s.store.Badges(ctx, tenant, ids)
}

// Face returns what the badge with this secret shows now. One that was revoked is NotFound, as one that never was.
func (s *Service) Face(ctx context.Context, secret string) (Face, error) {
	unknown := catalog.NotFound("there is no such badge")
	if len(secret) != hex.EncodedLen(secretBytes) {
		return Face{}, unknown
	}
	emblem, err := s.store.BadgeByHash(ctx, hashOf(secret))
	if emblem == nil {
		return Face{}, cmp.Or(err, unknown)
	}
	warnings, err := s.Warnings(ctx, emblem.Tenant, []catalog.DatasetID{emblem.Dataset})
	return emblem.face(warnings[emblem.Dataset]), err
}

// face shows only the kind of the gravest warning: its message names datasets and columns, which are not the holder's to see.
func (e Emblem) face(warnings []Warning) Face {
	if len(warnings) == 0 {
		return Face{e.Label, "no warnings", Green}
	}
	say := func(own, upstream string, color Color) Face {
		return Face{e.Label, lo.Ternary(warnings[0].About == e.Dataset, own, upstream), color}
	}
	switch warnings[0].Kind {
	case Gone:
		return say("gone", "reads missing data", Red)
	case Failing:
		return Face{e.Label, "failing", Red}
	case AtRisk:
		return Face{e.Label, "at risk", Orange}
	case Deprecated:
		return say("deprecated", "reads deprecated data", Orange)
	case Sensitive:
		return Face{e.Label, "sensitive", Blue}
	default:
		return Face{e.Label, "unknown", Grey}
	}
}

func hashOf(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

package masking

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/security/masking/keyring"
)

// maxKeyVersions is how many versions of one key a tenant may have. None is ever deleted.
const maxKeyVersions = 10_000

// Purpose is what a key does. Each has its own key, so that rotating the one for encryption breaks no join.
type Purpose string

// The purposes.
const (
	Encryption Purpose = "ENCRYPTION"
	Hashing    Purpose = "HASHING"
)

// StoredKey is one version of a key, wrapped.
type StoredKey struct {
	keyring.Place
	keyring.Wrapped

	CreatedAt time.Time
}

// KeyStore keeps wrapped keys.
type KeyStore interface {
	// Keys returns them by purpose, the latest first.
	Keys(context.Context, catalog.Tenant) ([]StoredKey, error)
	// KeysWrappedBy looks through all tenants.
	KeysWrappedBy(ctx context.Context, masters []string) ([]StoredKey, error)
	// AddKey leaves a key that is in the place already.
	AddKey(context.Context, keyring.Place, keyring.Wrapped) error
	RewrapKey(context.Context, keyring.Place, keyring.Wrapped) error
}

// KeyInfo is all that is ever shown of a key.
type KeyInfo struct {
	Purpose         Purpose
	Version         int
	Current, Usable bool
	Master          string
	CreatedAt       time.Time
}

// Keys describes a tenant's keys by purpose, the latest first.
func (s *Service) Keys(ctx context.Context, tenant catalog.Tenant) ([]KeyInfo, error) {
	keys, err := s.with.Store.Keys(ctx, tenant)
	return lo.Map(keys, func(key StoredKey, i int) KeyInfo {
		_, refusal := s.with.Masters.Unwrap(key.Place, key.Wrapped)
		return KeyInfo{
			Purpose: Purpose(key.Purpose), Version: key.Version, Master: key.Master, CreatedAt: key.CreatedAt,
			Current: i == 0 || keys[i-1].Purpose != key.Purpose, Usable: refusal == nil,
		}
	}), err
}

// RotateKey adds a version of a key. Two rotations at once may add only one.
func (s *Service) RotateKey(ctx context.Context, tenant catalog.Tenant, purpose Purpose) (KeyInfo, error) {
	versions, err := s.versions(ctx, tenant, purpose)
	if err == nil {
		err = s.addKey(ctx, tenant, purpose, lo.FirstOrEmpty(versions).Version+1)
	}
	if err != nil {
		return KeyInfo{}, err
	}
	keys, err := s.Keys(ctx, tenant)
	return lo.FindOrElse(keys, KeyInfo{}, func(key KeyInfo) bool { return key.Purpose == purpose }), err
}

func (s *Service) addKey(ctx context.Context, tenant catalog.Tenant, purpose Purpose, version int) error {
	if version > maxKeyVersions {
		return catalog.LimitExceeded("a key can have at most %d versions", maxKeyVersions)
	}
	place := keyring.Place{Tenant: tenant, Purpose: string(purpose), Version: version}
	wrapped, err := s.with.Masters.Generate(place)
	if err != nil {
		return err
	}
	return s.with.Store.AddKey(ctx, place, wrapped)
}

func (s *Service) versions(ctx context.Context, tenant catalog.Tenant, purpose Purpose) ([]StoredKey, error) {
	keys, err := s.with.Store.Keys(ctx, tenant)
	return slices.DeleteFunc(keys, func(key StoredKey) bool { return key.Purpose != string(purpose) }), err
}

// key unwraps one version. Zero is the latest, which it makes if there is none.
func (s *Service) key(ctx context.Context, tenant catalog.Tenant, purpose Purpose, version int) (keyring.Key, error) {
	versions, err := s.versions(ctx, tenant, purpose)
	if err == nil && len(versions) == 0 && version == 0 {
		if err = s.addKey(ctx, tenant, purpose, 1); err == nil {
			versions, err = s.versions(ctx, tenant, purpose)
		}
	}
	if err != nil {
		return keyring.Key{}, err
	}
	stored, found := lo.Find(versions, func(key StoredKey) bool { return version == 0 || key.Version == version })
	if !found {
		return keyring.Key{}, catalog.NotFound("the %s key has no version %d", purpose, version)
	}
	return s.with.Masters.Unwrap(stored.Place, stored.Wrapped)
}

// Rewrap moves every tenant's keys from the server's former master keys to its current one, and counts them.
func (s *Service) Rewrap(ctx context.Context) (int, error) {
	stale, err := s.with.Store.KeysWrappedBy(ctx, s.with.Masters.Former())
	if err != nil {
		return 0, err
	}
	for i, stored := range stale {
		key, err := s.with.Masters.Unwrap(stored.Place, stored.Wrapped)
		if err == nil {
			stored.Wrapped, err = s.with.Masters.Wrap(stored.Place, key)
		}
		if err == nil {
			err = s.with.Store.RewrapKey(ctx, stored.Place, stored.Wrapped)
		}
		if err != nil {
			return i, err
		}
	}
	return len(stale), nil
}

// origin binds an encrypted value to its column, so that access to one column decrypts no other.
func origin(dataset catalog.DatasetID, key string) string { return dataset.String() + "." + key }

// Decryption asks for the values behind some that were encrypted from one column.
type Decryption struct {
	Dataset catalog.DatasetID // The id that it had then.
	Column  string
	Values  []string
	Reason  string
}

// Decrypt returns all the values or none, to an admin or a caller whose approved access covers the column.
func (s *Service) Decrypt(ctx context.Context, d Decryption) ([]string, error) {
	caller := auth.PrincipalOf(ctx)
	dataset, err := s.dataset(ctx, caller.Tenant, d.Dataset)
	if err != nil {
		return nil, err
	}
	column := dataset.Platform.ColumnKey(d.Column)
	approval, err := s.with.Store.Approved(ctx, caller.Tenant, caller.User.ID, d.Dataset)
	if err == nil && !approval.covers(column) {
		err = s.with.Auth.Authorize(ctx, auth.Action{Name: "decrypting a column without approved access to it", Needs: auth.Administer})
	}
	if err == nil {
		err = catalog.CheckName("the reason", d.Reason)
	}
	if err != nil {
		return nil, err
	}
	values, err := s.decrypt(ctx, caller.Tenant, d.Values, origin(d.Dataset, column))
	if err != nil {
		return nil, err
	}
	err = s.with.Audit.Record(ctx, caller.Tenant, audit.Event{
		Kind: audit.Preview, Action: "decrypt", Datasets: []catalog.DatasetID{dataset.ID}, Columns: []string{column},
		Details: map[string]string{"reason": d.Reason, "values": strconv.Itoa(len(values))},
	})
	if err != nil {
		return nil, err
	}
	return values, nil
}

func (s *Service) decrypt(ctx context.Context, tenant catalog.Tenant, values []string, origin string) ([]string, error) {
	if len(values) > catalog.MaxPageSize {
		return nil, catalog.LimitExceeded("%d values are more than the limit of %d", len(values), catalog.MaxPageSize)
	}
	keys := map[int]keyring.Key{}
	return lo.MapErr(values, func(value string, i int) (_ string, err error) {
		value = strings.TrimSpace(value)
		version, ok := keyring.VersionOf(value)
		if !ok || version < 1 {
			return "", catalog.Invalid("value %d is no encrypted value, which looks like enc.1.…", i+1)
		}
		if !lo.HasKey(keys, version) {
			if keys[version], err = s.key(ctx, tenant, Encryption, version); err != nil {
				return "", err
			}
		}
		plain, ok := keys[version].Decrypt(value, origin)
		if !ok {
			return "", catalog.Invalid("value %d does not decrypt: it was changed, or is from another column", i+1)
		}
		return string(plain), nil
	})
}

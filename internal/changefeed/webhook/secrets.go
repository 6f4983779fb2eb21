package webhook

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/security/masking/keyring"
)

// overlap is how long a secret goes on signing beside the one that replaced it.
const overlap = 24 * time.Hour

// Key is a webhook's secret, wrapped by a master key. Its JSON form is stored.
type Key struct {
	Version int       `json:"version"`
	Master  string    `json:"master"`
	Sealed  []byte    `json:"sealed"`
	Until   time.Time `json:"until,omitzero"` // Zero for the current one.
}

func (w *Webhook) place(version int) keyring.Place {
	return keyring.Place{Tenant: w.Tenant, Purpose: w.ID.String(), Version: version}
}

func (s *Service) unwrap(w *Webhook, key Key) (keyring.Key, error) {
	return s.with.Masters.Unwrap(w.place(key.Version), keyring.Wrapped{Master: key.Master, Sealed: key.Sealed})
}

// addKey gives a webhook a new current key, and returns its secret as receivers take it.
func (s *Service) addKey(w *Webhook) (string, error) {
	if s.with.Masters.Current() == "" {
		return "", catalog.Conflict("a webhook's secret is stored encrypted, which needs a master key: start the server with HEADWATER_MASTER_KEY or --master-key-file")
	}
	former := lo.FirstOrEmpty(w.Keys)
	wrapped, err := s.with.Masters.Generate(w.place(former.Version + 1))
	if err != nil {
		return "", err
	}
	w.Keys = []Key{{Version: former.Version + 1, Master: wrapped.Master, Sealed: wrapped.Sealed}}
	// A new secret is also the way out for a webhook whose master key was lost.
	if _, err := s.unwrap(w, former); err == nil {
		former.Until = time.Now().Add(overlap)
		w.Keys = append(w.Keys, former)
	}
	key, err := s.unwrap(w, w.Keys[0])
	return "whsec_" + base64.StdEncoding.EncodeToString(key.SigningSecret()), err
}

// sign returns the header webhook-signature.
func (s *Service) sign(w *Webhook, id string, at time.Time, body []byte) (string, error) {
	var signatures []string
	for _, stored := range w.Keys {
		if !stored.Until.IsZero() && at.After(stored.Until) {
			continue
		}
		key, err := s.unwrap(w, stored)
		if err != nil {
			return "", err
		}
		mac := hmac.New(sha256.New, key.SigningSecret())
		fmt.Fprintf(mac, "%s.%d.%s", id, at.Unix(), body)
		signatures = append(signatures, "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	}
	return strings.Join(signatures, " "), nil
}

// Rewrap moves every webhook's secrets from the server's former master keys to its current one, and counts the webhooks.
func (s *Service) Rewrap(ctx context.Context) (int, error) {
	stale, err := s.with.Store.WrappedBy(ctx, s.with.Masters.Former())
	if err != nil {
		return 0, err
	}
	for i := range stale {
		if err := s.edit(ctx, stale[i].Tenant, stale[i].ID, s.rewrap); err != nil && catalog.CodeOf(err) != catalog.CodeNotFound {
			return i, err
		}
	}
	return len(stale), nil
}

func (s *Service) rewrap(w *Webhook) error {
	for i, stored := range w.Keys {
		key, err := s.unwrap(w, stored)
		if err != nil {
			return err
		}
		wrapped, err := s.with.Masters.Wrap(w.place(stored.Version), key)
		if err != nil {
			return err
		}
		w.Keys[i].Master, w.Keys[i].Sealed = wrapped.Master, wrapped.Sealed
	}
	return nil
}

// Package keyring is the cryptography of masking: master keys that wrap a tenant's keys, and the hashing and encryption
// that those do. It is built from the standard library's HKDF, HMAC and AES-GCM, and stores nothing.
package keyring

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

const (
	keyBytes = 32
	// MinMasterLength is the least number of characters in a master key.
	MinMasterLength = 32
)

// Key is one version of a tenant's key, unwrapped.
type Key struct {
	Version int
	secret  []byte
}

// Wrapped is a key as it is stored.
type Wrapped struct {
	Master string // The fingerprint of the master key that opens it.
	Sealed []byte
}

// Place is what a key is for. A wrapped key that is moved to another place does not open.
type Place struct {
	Tenant  catalog.Tenant
	Purpose string
	Version int
}

func (p Place) bytes() []byte { return fmt.Appendf(nil, "%s/%s/%d", p.Tenant, p.Purpose, p.Version) }

// Masters are a server's master keys. The first wraps, and all unwrap. The zero value has none.
type Masters struct{ keys []master }

type master struct {
	fingerprint string
	aead        cipher.AEAD
}

// NewMaster returns the text of a random master key.
func NewMaster() string { return rand.Text() + rand.Text() }

// ParseMasters reads master keys that are separated by commas or white space.
func ParseMasters(text string) (m Masters, err error) {
	for secret := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\ufeff' || unicode.IsSpace(r) }) {
		if len(secret) < MinMasterLength {
			return Masters{}, fmt.Errorf("a master key has at least %d characters and no space or comma; "+
				"`openssl rand -base64 32` makes one", MinMasterLength)
		}
		m.keys = append(m.keys, master{
			fingerprint: hex.EncodeToString(derive([]byte(secret), nil, "fingerprint")[:6]),
			aead:        lo.Must(cipher.NewGCMWithRandomNonce(lo.Must(aes.NewCipher(derive([]byte(secret), nil, "wrap"))))),
		})
	}
	return m, nil
}

// Current returns the fingerprint of the key that wraps, or "" if there is none.
func (m Masters) Current() string { return lo.FirstOrEmpty(m.keys).fingerprint }

// Former returns the fingerprints of the keys that only unwrap.
func (m Masters) Former() []string {
	return lo.Map(lo.Drop(m.keys, 1), func(key master, _ int) string { return key.fingerprint })
}

// Generate returns a new key, wrapped.
func (m Masters) Generate(place Place) (Wrapped, error) {
	secret := make([]byte, keyBytes)
	_, _ = rand.Read(secret) // It never fails.
	return m.Wrap(place, Key{secret: secret})
}

// Wrap seals a key with the current master key. Without one, it is a Conflict.
func (m Masters) Wrap(place Place, key Key) (Wrapped, error) {
	if len(m.keys) == 0 {
		return Wrapped{}, catalog.Conflict("hashing and encryption need a master key: start the server with HEADWATER_MASTER_KEY or --master-key-file")
	}
	return Wrapped{Master: m.Current(), Sealed: m.keys[0].aead.Seal(nil, nil, key.secret, place.bytes())}, nil
}

// Unwrap opens a stored key. If no master key does, it is a Conflict.
func (m Masters) Unwrap(place Place, wrapped Wrapped) (Key, error) {
	opener, found := lo.Find(m.keys, func(key master) bool { return key.fingerprint == wrapped.Master })
	if !found {
		return Key{}, catalog.Conflict("version %d of the %s key is wrapped by the master key %s, which this server was not given: "+
			"add it to HEADWATER_MASTER_KEY or --master-key-file", place.Version, place.Purpose, wrapped.Master)
	}
	secret, err := opener.aead.Open(nil, nil, wrapped.Sealed, place.bytes())
	if err != nil {
		return Key{}, catalog.Conflict("version %d of the %s key was changed in the record: restore it from a backup", place.Version, place.Purpose)
	}
	return Key{Version: place.Version, secret: secret}, nil
}

func derive(secret, salt []byte, use string) []byte {
	return lo.Must(hkdf.Key(sha256.New, secret, salt, "headwater "+use, keyBytes))
}

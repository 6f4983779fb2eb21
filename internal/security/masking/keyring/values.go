package keyring

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/samber/lo"
)

// An encrypted value is "enc.", the key's version, a dot, and the base64url of a salt, a counter and AES-256-GCM's output.
const (
	prefix       = "enc."
	saltBytes    = 18 // A multiple of 3, so that its base64 is made only once.
	counterBytes = 6
	nonceBytes   = 12
	padTo        = 16
	padMark      = 0x80
	hashBytes    = 16
)

var encoding = base64.RawURLEncoding.Strict()

// Hasher returns a function, for one goroutine, that appends the first half of a value's HMAC-SHA-256 in hexadecimal.
func (k Key) Hasher() func(dst, value []byte) []byte {
	mac, sum := hmac.New(sha256.New, k.secret), make([]byte, 0, sha256.Size)
	return func(dst, value []byte) []byte {
		mac.Reset()
		mac.Write(value)
		return hex.AppendEncode(dst, mac.Sum(sum)[:hashBytes])
	}
}

// Encrypter returns a function, for one goroutine, that appends a value encrypted. It decrypts only for the same origin.
//
// Each encrypter derives a key of its own from a random salt, and counts its nonces. Random nonces under one key would
// be safe for only 2³² values, which a few large exports reach. Padding hides a value's exact length.
func (k Key) Encrypter(origin string) func(dst, value []byte) []byte {
	salt := make([]byte, saltBytes)
	_, _ = rand.Read(salt) // It never fails.
	aead := k.cipher(salt, origin)
	head := encoding.AppendEncode([]byte(prefix+strconv.Itoa(k.Version)+"."), salt)
	nonce := make([]byte, nonceBytes)
	var count uint64
	var padded, sealed []byte
	return func(dst, value []byte) []byte {
		count++
		binary.BigEndian.PutUint64(nonce[nonceBytes-8:], count)
		var zeros [padTo]byte
		padded = append(append(append(padded[:0], value...), padMark), zeros[1+len(value)%padTo:]...)
		sealed = aead.Seal(append(sealed[:0], nonce[nonceBytes-counterBytes:]...), nonce, padded, nil)
		return encoding.AppendEncode(append(dst, head...), sealed)
	}
}

// VersionOf returns the version of the key that an encrypted value names, or false if it is no encrypted value.
func VersionOf(encrypted string) (int, bool) {
	version, _, ok := split(encrypted)
	return version, ok
}

// Decrypt returns false unless an Encrypter of this key and origin made exactly this text.
func (k Key) Decrypt(encrypted, origin string) ([]byte, bool) {
	_, raw, ok := split(encrypted)
	if !ok {
		return nil, false
	}
	nonce := make([]byte, nonceBytes)
	copy(nonce[nonceBytes-counterBytes:], raw[saltBytes:])
	padded, err := k.cipher(raw[:saltBytes], origin).Open(nil, nonce, raw[saltBytes+counterBytes:], nil)
	if err != nil {
		return nil, false
	}
	return padded[:bytes.LastIndexByte(padded, padMark)], true
}

func split(encrypted string) (version int, raw []byte, ok bool) {
	rest, ok := strings.CutPrefix(encrypted, prefix)
	number, body, _ := strings.Cut(rest, ".")
	version, versionErr := strconv.Atoi(number)
	raw, bodyErr := encoding.DecodeString(body)
	return version, raw, ok && versionErr == nil && bodyErr == nil && len(raw) > saltBytes+counterBytes
}

func (k Key) cipher(salt []byte, origin string) cipher.AEAD {
	return lo.Must(cipher.NewGCM(lo.Must(aes.NewCipher(derive(k.secret, salt, "value "+origin)))))
}

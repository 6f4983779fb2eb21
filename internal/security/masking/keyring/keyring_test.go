package keyring

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestHashIsHalfOfHMACSHA256(t *testing.T) {
	// Test case 5 of RFC 4231.
	hash := Key{secret: bytes.Repeat([]byte{0x0c}, 20)}.Hasher()
	for range 2 {
		assert.Equal(t, "a3b6167473100ee06e0c796c2955552b", string(hash(nil, []byte("Test With Truncation"))))
	}
}

func TestOnlyTheSameTextKeyAndOriginDecrypt(t *testing.T) {
	key, other := Key{7, bytes.Repeat([]byte{1}, keyBytes)}, Key{7, bytes.Repeat([]byte{2}, keyBytes)}
	encrypt := key.Encrypter("t.phone")
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.SliceOfN(rapid.SampledFrom([]byte{0, padMark, 'a'}), 0, 40).Draw(t, "value")
		encrypted := string(encrypt(nil, value))
		require.NotEqual(t, encrypted, string(encrypt(nil, value)))
		version, _ := VersionOf(encrypted)
		plain, ok := key.Decrypt(encrypted, "t.phone")
		require.True(t, ok)
		require.Equal(t, []any{7, string(value)}, []any{version, string(plain)})

		changed := []byte(encrypted)
		changed[rapid.IntRange(len("enc.7."), len(changed)-1).Draw(t, "at")] ^= 1
		for _, try := range []struct {
			key          Key
			text, origin string
		}{
			{other, encrypted, "t.phone"}, {key, encrypted, "t.email"}, {key, string(changed), "t.phone"},
			{key, encrypted[:rapid.IntRange(0, len(encrypted)-1).Draw(t, "cut")], "t.phone"},
		} {
			_, ok := try.key.Decrypt(try.text, try.origin)
			require.False(t, ok)
		}
	})
	assert.Len(t, encrypt(nil, []byte("Al")), len(encrypt(nil, []byte("Alexandrina"))), "padding hides the length")
}

func TestAWrappedKeyOpensOnlyInItsPlace(t *testing.T) {
	first, second := NewMaster(), NewMaster()
	parse := func(text string) Masters {
		masters, err := ParseMasters(text)
		require.NoError(t, err)
		return masters
	}
	place := Place{"acme", "HASHING", 1}
	wrapped, err := parse(first).Generate(place)
	require.NoError(t, err)

	key, err := parse("\ufeff"+second+"\r\n"+first+"\r\n").Unwrap(place, wrapped)
	require.NoError(t, err)
	assert.Len(t, key.secret, keyBytes)
	assert.False(t, bytes.Contains(wrapped.Sealed, key.secret))
	_, err = parse(second).Unwrap(place, wrapped)
	assert.ErrorContains(t, err, "which this server was not given")
	for _, moved := range []Place{{"rival", "HASHING", 1}, {"acme", "ENCRYPTION", 1}, {"acme", "HASHING", 2}} {
		_, err = parse(first).Unwrap(moved, wrapped)
		assert.ErrorContains(t, err, "was changed in the record")
	}

	_, err = Masters{}.Generate(place)
	assert.ErrorContains(t, err, "need a master key")
	_, err = ParseMasters(first + ",hunter2")
	require.ErrorContains(t, err, "at least 32 characters")
	assert.False(t, strings.Contains(err.Error(), "hunter2") || strings.Contains(err.Error(), first))
}

package mask

import "unicode/utf8"

// Func appends what becomes of a value to dst, which is not nil. It returns nil if that is null.
type Func func(dst, value []byte) []byte

// Func returns the mask's work on the values of one column, for one goroutine. It allocates nothing. Only a method that
// NeedsKey calls keyed. A method that is not known redacts.
func (m Mask) Func(of Kind, keyed Func) Func {
	switch {
	case m.Method == Clear:
		return func(dst, value []byte) []byte { return append(dst, value...) }
	case m.Method == Nullify:
		return func(_, _ []byte) []byte { return nil }
	case m.Method == Partial:
		return m.appendPartial
	case m.Method == Encrypt, m.Method == Hash && of == Text:
		return keyed
	case m.Method == Hash:
		var canonical []byte
		return func(dst, value []byte) []byte {
			canonical = of.appendCanonical(canonical[:0], value)
			return keyed(dst, canonical)
		}
	case m.To == Multiple:
		return func(dst, value []byte) []byte { return appendMultiple(dst, value, m.Step) }
	case m.To == Year:
		return func(dst, value []byte) []byte { return appendDate(dst, value, len("2006")) }
	case m.To == Month:
		return func(dst, value []byte) []byte { return appendDate(dst, value, len("2006-01")) }
	default:
		shapes := m.To.Shapes()
		return func(dst, value []byte) []byte { return appendShaped(dst, value, shapes) }
	}
}

func (m Mask) appendPartial(dst, value []byte) []byte {
	head, tail, length := 0, len(value), 0
	for at := 0; at < len(value) && length < m.MinLength; {
		_, size := utf8.DecodeRune(value[at:])
		if at, length = at+size, length+1; length == m.KeepFirst {
			head = at
		}
	}
	if length < m.MinLength {
		return append(dst, Stars...)
	}
	for range m.KeepLast {
		_, size := utf8.DecodeLastRune(value[:tail])
		tail -= size
	}
	return append(append(append(dst, value[:head]...), Stars...), value[tail:]...)
}

package catalog

// Limits on one JSON text. Decoded, an object takes hundreds of bytes however short it is, so the text's size is no bound.
const (
	MaxJSONObjects = 250_000
	MaxJSONValues  = 2_000_000 // Of any kind, at any depth.
)

// CheckJSON refuses a text that would take too much to decode, and leaves its syntax to the decoder. The error starts with what.
func CheckJSON(what string, data []byte) error {
	if len(data) <= MaxJSONObjects {
		return nil
	}
	objects, values := countJSON(data)
	switch {
	case objects > MaxJSONObjects:
		return LimitExceeded("%s has %d JSON objects, more than the limit of %d: send it in parts", what, objects, MaxJSONObjects)
	case values > MaxJSONValues:
		return LimitExceeded("%s has %d JSON values, more than the limit of %d: send it in parts", what, values, MaxJSONValues)
	}
	return nil
}

// countJSON goes by this: each value but the outermost follows a comma, or is the first in its brackets.
func countJSON(data []byte) (objects, values int) {
	opened := true
	for i := 0; i < len(data); i++ {
		char := data[i]
		if char <= ' ' {
			continue
		}
		if char == ',' || opened && char != '}' && char != ']' {
			values++
		}
		switch opened = char == '{' || char == '['; char {
		case '{':
			objects++
		case '"':
			for i++; i < len(data) && data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
		}
	}
	return objects, values
}

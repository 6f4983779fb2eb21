package keyring

// SigningSecret returns a secret to share with whoever checks signatures. It tells nothing of the key's other uses.
func (k Key) SigningSecret() []byte { return derive(k.secret, nil, "sign") }

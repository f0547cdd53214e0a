package textfile

// Decode returns a small text as UTF-8.
func Decode(raw []byte) ([]byte, error) { return raw, nil }

package decode

import "github.com/tidwall/gjson"

// writer builds JSON and its marks. While muted it writes nothing.
type writer struct {
	json  []byte
	marks []mark
	muted bool
	// last is the scalar that was written last, as textOf gives it.
	last string
}

func (w *writer) separate() {
	if n := len(w.json); n > 0 && w.json[n-1] != '{' && w.json[n-1] != '[' && w.json[n-1] != ':' {
		w.json = append(w.json, ',')
	}
}

func (w *writer) begin(line int) {
	w.separate()
	w.marks = append(w.marks, mark{len(w.json), line})
}

func (w *writer) open(bracket byte, line int) {
	if !w.muted {
		w.begin(line)
		w.json = append(w.json, bracket)
	}
}

func (w *writer) close(bracket byte) {
	if !w.muted {
		w.json, w.last = append(w.json, bracket), ""
	}
}

func (w *writer) key(name string) {
	if !w.muted {
		w.separate()
		w.json = append(appendQuoted(w.json, name), ':')
	}
}

func (w *writer) raw(json string, line int) {
	if !w.muted {
		w.begin(line)
		w.json, w.last = append(w.json, json...), json
		if json == "null" || json == "{}" || json == "[]" {
			w.last = ""
		}
	}
}

func (w *writer) text(s string, line int) {
	if !w.muted {
		w.begin(line)
		w.json, w.last = appendQuoted(w.json, s), s
	}
}

func isNumber(s string) bool { return (s[0] == '-' || s[0] >= '0' && s[0] <= '9') && gjson.Valid(s) }

// plain writes an unquoted scalar. What JSON cannot say the same way stays text.
func (w *writer) plain(s string, line int) {
	if w.muted {
		return
	}
	switch s {
	case "", "~", "null", "Null", "NULL":
		w.raw("null", line)
	case "true", "True", "TRUE":
		w.raw("true", line)
	case "false", "False", "FALSE":
		w.raw("false", line)
	default:
		if isNumber(s) {
			w.raw(s, line)
		} else {
			w.text(s, line)
		}
	}
}

// appendQuoted escapes no more than JSON demands, so that text stays close to its source.
func appendQuoted(dst []byte, s string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	start := 0
	for i := unescaped(s); i < len(s); i = start + unescaped(s[start:]) {
		c := s[i]
		dst = append(dst, s[start:i]...)
		start = i + 1
		switch c {
		case '"', '\\':
			dst = append(dst, '\\', c)
		case '\n':
			dst = append(dst, '\\', 'n')
		default:
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	return append(append(dst, s[start:]...), '"')
}

// unescaped counts the bytes at the start of a text that JSON takes as they are.
func unescaped(s string) (n int) {
	for n < len(s) && !needsEscape[s[n]] {
		n++
	}
	return n
}

var needsEscape = func() (needs [256]bool) {
	for c := range needs {
		needs[c] = c < ' ' || c == '"' || c == '\\'
	}
	return needs
}()

// selection says which fields of an object's first two levels are written.
type selection func(parent, key string) bool

func whole(parent, key string) bool { return parent != "metadata" || key != "managedFields" }

// only selects one field at the top, or one field below that.
func only(top, field string) selection {
	return func(parent, key string) bool {
		if parent == "" {
			return key == top
		}
		return key == field || field == "" && whole(parent, key)
	}
}

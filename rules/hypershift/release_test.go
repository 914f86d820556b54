package hypershift

import "testing"

func TestSameRelease(t *testing.T) {
	for _, test := range []struct {
		a, b string
		same bool
	}{
		{"registry.example.com/release:4.22.1", "registry.example.com/release@sha256:aa", true},
		{"registry.example.com/release@sha256:aa", "mirror.example.com:5000/ocp/release@sha256:aa", true},
		{"registry.example.com/release@sha256:aa", "registry.example.com/release@sha256:bb", false},
		{"registry.example.com/release:4.22.1", "mirror.example.com:5000/release:4.22.1", true},
		{"registry.example.com/release:4.22.1", "registry.example.com/release:4.22.2", false},
	} {
		if got := sameRelease(test.a, test.b); got != test.same {
			t.Errorf("sameRelease(%q, %q) = %v", test.a, test.b, got)
		}
	}
}

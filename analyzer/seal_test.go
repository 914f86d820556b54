package analyzer

import (
	"strings"
	"testing"
)

func TestShorteningCutsNoNameInTwo(t *testing.T) {
	const field = `"host":"db.initech.com",`
	for shift := range len(field) {
		text := strings.Repeat("{", shift) + strings.Repeat(field, 30) + strings.Repeat("}", shift)
		shorten(&text, maxContext)
		if rest := strings.NewReplacer("db.initech.com", "", "host", "").Replace(text); len([]rune(text)) > maxContext || strings.ContainsFunc(rest, inName) {
			t.Errorf("got %s", text)
		}
	}
}

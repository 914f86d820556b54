// Package prose shapes the sentences that commands print.
package prose

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Count gives a number with its noun, whose plural takes an s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Wrap breaks lines at spaces only, so that names and ids can still be copied, and starts each but the first with indent.
// A width below 1 is no limit.
func Wrap(text string, width int, indent string) string {
	var out strings.Builder
	column := 0
	for _, word := range strings.Fields(text) {
		length := utf8.RuneCountInString(word)
		switch {
		case column == 0:
		case width > 0 && column+1+length > width:
			out.WriteString("\n" + indent)
			column = 0
		default:
			out.WriteByte(' ')
			column++
		}
		out.WriteString(word)
		column += length
	}
	return out.String()
}

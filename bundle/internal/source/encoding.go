package source

import (
	"bufio"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// asUTF8 drops a byte order mark, and converts the UTF-16 that a PowerShell redirect writes.
func asUTF8(body *bufio.Reader) *bufio.Reader {
	head, _ := body.Peek(4) // a short file has no mark
	order := unicode.LittleEndian
	switch start := string(head); {
	case strings.HasPrefix(start, "\ufeff"):
		_, _ = body.Discard(len("\ufeff")) // these bytes are buffered
		return body
	case strings.HasPrefix(start, "\xfe\xff"), len(head) == 4 && head[0] == 0 && head[2] == 0 && head[1] != 0 && head[3] != 0:
		order = unicode.BigEndian
	case strings.HasPrefix(start, "\xff\xfe"), len(head) == 4 && head[1] == 0 && head[3] == 0 && head[0] != 0 && head[2] != 0:
	default:
		return body
	}
	return bufio.NewReaderSize(transform.NewReader(body, unicode.UTF16(order, unicode.UseBOM).NewDecoder()), body.Size())
}

package source

import (
	"archive/zip"
	"bufio"
	"context"
	"encoding/binary"
	"io"
	"strings"

	"github.com/klauspost/compress/flate"
)

// localHeader precedes each entry of a zip.
type localHeader struct {
	Signature                    uint32
	Version, Flags, Method       uint16
	Modified, CRC, Packed, Plain uint32
	NameLength, ExtraLength      uint16
}

const (
	localSignature = "PK\x03\x04"
	sizesFollow    = 8 // flag: the sizes come after the data
)

// salvageZip reads a zip from the front. archive/zip needs the index, which truncation takes first.
func (w *Walker) salvageZip(ctx context.Context, r io.Reader, at place) error {
	body := bufio.NewReader(r)
	for seekEntry(body) {
		var header localHeader
		if binary.Read(body, binary.LittleEndian, &header) != nil {
			break
		}
		variable := make([]byte, int(header.NameLength)+int(header.ExtraLength))
		if _, err := io.ReadFull(body, variable); err != nil {
			break
		}
		name := string(variable[:header.NameLength])
		var content io.Reader
		switch {
		case strings.HasSuffix(name, "/"):
			continue
		case header.Method == zip.Deflate:
			content = flate.NewReader(body)
		case header.Method == zip.Store && header.Flags&sizesFollow == 0:
			content = &exactly{body, int64(header.Packed)}
		default:
			return io.ErrUnexpectedEOF
		}
		content = metered{content, w.reserve}
		entry := at.child(name, 0)
		read, err := w.admit(ctx, entry, 0, "")
		if read {
			err = w.stream(ctx, content, nil, entry)
		}
		if err == nil {
			_, err = io.Copy(io.Discard, content)
		}
		if err != nil {
			return err
		}
	}
	return io.ErrUnexpectedEOF
}

// seekEntry steps over the sizes that may follow an entry, to the next one.
func seekEntry(body *bufio.Reader) bool {
	ahead, _ := body.Peek(24 + len(localSignature))
	gap := strings.Index(string(ahead), localSignature)
	if gap < 0 {
		return false
	}
	_, err := body.Discard(gap)
	return err == nil
}

// exactly reads left bytes, and fails where there are fewer.
type exactly struct {
	r    io.Reader
	left int64
}

func (e *exactly) Read(p []byte) (int, error) {
	if e.left == 0 {
		return 0, io.EOF
	}
	n, err := io.ReadFull(e.r, p[:min(int64(len(p)), e.left)])
	if e.left -= int64(n); err != nil {
		return n, io.ErrUnexpectedEOF
	}
	return n, nil
}

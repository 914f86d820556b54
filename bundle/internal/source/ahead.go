package source

import "io"

const (
	aheadChunk  = 256 << 10
	aheadChunks = 8
)

// ahead reads on a goroutine of its own, so that one core inflates while the others parse.
type ahead struct {
	filled  chan filling
	free    chan []byte
	quit    chan struct{}
	current filling
	at      int
}

type filling struct {
	data []byte
	err  error
}

func readAhead(r io.Reader) *ahead {
	a := &ahead{filled: make(chan filling, aheadChunks), free: make(chan []byte, aheadChunks), quit: make(chan struct{})}
	for range aheadChunks {
		a.free <- nil
	}
	go func() {
		defer close(a.filled)
		for err := error(nil); err == nil; {
			select {
			case <-a.quit:
				return
			case buffer := <-a.free:
				if buffer == nil {
					buffer = make([]byte, aheadChunk)
				}
				var n int
				n, err = readSome(r, buffer[:aheadChunk])
				a.filled <- filling{buffer[:n], err}
			}
		}
	}()
	return a
}

func (a *ahead) Read(p []byte) (int, error) {
	for a.at == len(a.current.data) {
		if a.current.err != nil {
			return 0, a.current.err
		}
		if a.current.data != nil {
			a.free <- a.current.data
		}
		a.current, a.at = <-a.filled, 0
	}
	n := copy(p, a.current.data[a.at:])
	a.at += n
	return n, nil
}

// stop returns once the underlying reader is no longer in use.
func (a *ahead) stop() {
	close(a.quit)
	for range a.filled { //nolint:revive // draining is the point
	}
}

// readSome fills p as far as it can. Unlike io.ReadFull it keeps a clean end apart from a truncated stream's.
func readSome(r io.Reader, p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = r.Read(p[n:])
		n += more
	}
	return n, err
}

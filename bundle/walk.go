package bundle

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/firstgate/firstgate/bundle/internal/layout"
	"github.com/firstgate/firstgate/bundle/internal/source"
)

// Walk shows each file that Open would read from an input, unpacked, as UTF-8, and under the path that a
// Citation gives it. The text is raw: it holds whatever secrets the input holds. Of the options it uses
// Limits and Stdin. A file that is damaged, or that visit fails on, is passed over; Open reports such files.
func Walk(ctx context.Context, input string, options Options, visit func(path string, text io.Reader) error) error {
	walker := source.Walker{
		Limits: options.Limits.orDefaults(),
		Skip:   func(path string) bool { return layout.Locate(path).Role == layout.Ignored },
		Visit:  func(f source.File) error { return visit(f.Path, f.Body) },
		Lost:   func(source.Loss) {},
		Read:   func(int64) {},
	}
	var err error
	switch {
	case input != "-":
		err = walker.Path(ctx, input)
	case options.Stdin == nil:
		err = errors.New("there is no standard input to read")
	default:
		err = walker.Stream(ctx, "stdin", options.Stdin)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", input, err)
	}
	return nil
}

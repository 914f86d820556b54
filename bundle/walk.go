package bundle

import (
	"context"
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
		Skip:   layout.Skips,
		Visit:  func(f source.File) error { return visit(f.Path, f.Body) },
		Lost:   func(source.Loss) {},
		Read:   func(int64) {},
	}
	if err := walker.Input(ctx, input, options.Stdin); err != nil {
		return fmt.Errorf("%s: %w", input, err)
	}
	return nil
}

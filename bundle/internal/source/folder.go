package source

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// listed is a file of a folder that waits to be read.
type listed struct {
	name string
	at   place
}

// folder lists on the caller's goroutine, and reads on others.
func (w *Walker) folder(ctx context.Context, name string) error {
	root, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	// A long queue lets the listing finish in few turns on the processor.
	queue := make(chan listed, 4096)
	var readers sync.WaitGroup
	for range max(1, w.Readers) {
		readers.Go(func() {
			for file := range queue {
				if err := w.folderFile(ctx, file); err != nil {
					stop(err)
				}
			}
		})
	}
	prefix := strings.TrimSuffix(filepath.Join(root, "x"), "x") // which is empty for "."
	err = filepath.WalkDir(root, func(full string, entry fs.DirEntry, err error) error {
		if full == root {
			return err
		}
		file := listed{full, place{top: true}.child(strings.TrimPrefix(full, prefix), 0)}
		read, err := w.admitListed(ctx, file, entry, err)
		if read {
			queue <- file
		}
		return err
	})
	if err != nil {
		stop(err)
	}
	close(queue)
	readers.Wait()
	return context.Cause(ctx)
}

func (w *Walker) admitListed(ctx context.Context, file listed, entry fs.DirEntry, failed error) (bool, error) {
	if failed != nil {
		w.Lost(Loss{Path: file.at.path, Err: cause(failed), Open: true})
		return false, nil
	}
	target := ""
	if entry.Type()&fs.ModeSymlink != 0 {
		target, _ = os.Readlink(file.name) // an unreadable link is as good as one that stays inside
	}
	read, err := w.admit(ctx, file.at, entry.Type(), target)
	if !read && entry.Type().IsRegular() {
		if info, failed := entry.Info(); failed == nil {
			w.Read(info.Size())
		}
	}
	return read, err
}

func (w *Walker) folderFile(ctx context.Context, entry listed) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	at := entry.at
	// The flag spares four system calls, and a wait on what has just become a pipe.
	file, err := os.OpenFile(entry.name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		w.Lost(Loss{Path: at.path, Err: cause(err), Open: ArchiveName(at.path)})
		return nil
	}
	defer file.Close() //nolint:errcheck // it was only read
	if info, err := file.Stat(); err == nil {
		at.size = info.Size()
	}
	if err := w.reserve(at.size); err != nil {
		return err
	}
	at.apart = w.Readers > 1
	return w.file(ctx, file, at)
}

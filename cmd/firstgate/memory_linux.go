package main

import "syscall"

// preferHugePages marks a block that the next collection frees, and that the heap then fills first. That spares a page fault for
// each 4 KB. Many distributions give huge pages only on request.
func preferHugePages() {
	_ = syscall.Madvise(make([]byte, 128<<20), syscall.MADV_HUGEPAGE) // a refusal costs only time
}

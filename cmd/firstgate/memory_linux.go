package main

import "syscall"

// preferHugePages marks a block that the next collection frees, and that the heap then fills first. A page fault for each 4 KB is
// a tenth of a run, and many distributions give huge pages only on request.
func preferHugePages() {
	_ = syscall.Madvise(make([]byte, 128<<20), syscall.MADV_HUGEPAGE) // a refusal costs only time
}

// Package parallel spreads work over goroutines, and keeps its results in order.
package parallel

// InOrder runs work on up to workers items at a time, and hands the results to use in the order of the items,
// on the caller's goroutine. At most a few results for each worker wait their turn, so memory does not grow with the items.
func InOrder[T, R any](items []T, workers int, work func(T) R, use func(R)) {
	const backlog = 8
	workers = max(1, workers)
	queue, running := make(chan chan R, workers*backlog), make(chan struct{}, workers)
	go func() {
		defer close(queue)
		for _, item := range items {
			result := make(chan R, 1)
			queue <- result
			running <- struct{}{}
			go func() {
				result <- work(item)
				<-running
			}()
		}
	}()
	for result := range queue {
		use(<-result)
	}
}

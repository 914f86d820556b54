package logscan

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

var vocabulary = strings.Fields(`failed to get create update sync reconcile the a cluster node machine secret certificate endpoint
	connection refused timeout waiting for ready available invalid unable cannot resource status controller operator lease token volume`)

func sentence(random *rand.Rand, words int) string {
	picked := make([]string, words)
	for i := range picked {
		picked[i] = vocabulary[random.IntN(len(vocabulary))]
	}
	return strings.Join(picked, " ")
}

// benchLog is klog and zap lines, of which one in fifty is an error.
func benchLog() string {
	random := rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	for text.Len() < 8<<20 {
		switch message := sentence(random, 5); random.IntN(50) {
		case 0:
			fmt.Fprintf(&text, `{"level":"error","ts":"2026-10-28T21:11:01Z","msg":"Reconciler error","namespace":"clusters","name":"c%d","error":%q}`+"\n", random.IntN(9), message)
		default:
			fmt.Fprintf(&text, "2026-10-28T21:11:01.123456789Z I1028 21:11:01.123456       1 sync.go:%d] %q id=\"%032x\" path=\"/apis/apps/v1/namespaces/n%d/deployments\"\n",
				random.IntN(999), message, random.Uint64(), random.IntN(99))
		}
	}
	return text.String()
}

func BenchmarkScan(b *testing.B) {
	text := benchLog()
	for _, count := range []int{100, 1000} {
		b.Run(fmt.Sprint(count, " signatures"), func(b *testing.B) {
			random, literals := rand.New(rand.NewPCG(2, 2)), make([]string, count)
			for i := range literals {
				literals[i] = fmt.Sprintf("%s: Code%d", sentence(random, 3), random.IntN(1e6))
			}
			scanner := scannerOf(literals)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := scanner.Scan(strings.NewReader(text), "", 1); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

package invariants

import (
	"strings"
	"testing"

	"github.com/firstgate/firstgate/analyzer/render"
)

// Whatever a scene's cause quotes, a secret and a terminal's commands stand in and around it.
func TestNoOutputHoldsASecretOrAControlCharacter(t *testing.T) {
	const secret = "Zk9xT2mW7pLr4VbN8cYd"
	const tainted = ` via http://me:` + secret + `@proxy token=` + secret + ` eyJ` + `hbGciOiJSUzI1NiJ9.` + secret
	for _, s := range scenes() {
		if len(s.report.Clusters[0].Findings) == 0 {
			continue
		}
		leaky := files{
			"namespaces/clusters/core/secrets/s.yaml":                "apiVersion: v1\nkind: Secret\nmetadata:\n  name: s\ndata:\n  k: " + secret + "\n",
			"namespaces/clusters/core/secrets/\x1b]0;title\x07.yaml": "apiVersion: v1\nkind: Secret\ndata:\n  k: *" + secret + "\n",
		}
		for path, text := range s.files {
			leaky[path] = strings.NewReplacer(
				"on fire", "on fire"+tainted+`\u001b[2J\u009b`, `"starting"`, "\"starting"+tainted+"\x1bc\"", "class is set", "class is set"+tainted,
			).Replace(text)
		}
		report := leaky.analyze()
		for _, format := range render.Formats() {
			var out strings.Builder
			must(0, render.Write(&out, format, report, render.Options{Verbose: true}))
			if text := out.String(); strings.Contains(text, secret) || strings.ContainsAny(text, "\x1b\x07\u009b") || !strings.Contains(text, "@proxy") {
				t.Errorf("%s as %s:\n%s", s.name, format, text)
			}
		}
	}
}

package analyzer

import (
	"regexp"
	"strings"

	"github.com/firstgate/firstgate/bundle"
)

// commands returns the next look at a fault, on the live cluster.
func commands(f *Fault) []string {
	var lines []string
	if log := f.Log; log != nil && log.Pod != "" && log.Container != "" {
		words := []string{"logs", log.Pod, "-c", log.Container}
		if log.Previous {
			words = append(words, "--previous")
		}
		lines = append(lines, oc(log.Graph(), log.Namespace, words...))
	}
	if o := f.Object; o != nil {
		resource := strings.ToLower(o.Kind.Name)
		// Kinds such as Machine and NodePool exist in several groups.
		if strings.Contains(o.Kind.Group, ".") {
			resource += "." + o.Kind.Group
		}
		lines = append(lines, oc(o.Graph(), o.Namespace, "describe", resource, o.Name))
	}
	return lines
}

var shellSafe = regexp.MustCompile(`^[\w.:/@=+-]+$`)

func oc(g *bundle.Graph, namespace string, words ...string) string {
	if namespace != "" {
		words = append(words, "-n", namespace)
	}
	line := "oc"
	if g.Root() == "guest" {
		line += ` --kubeconfig="$GUEST_KUBECONFIG"`
	}
	for _, word := range words {
		if !shellSafe.MatchString(word) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		line += " " + word
	}
	return line
}

package bundle

import (
	"regexp"
	"slices"
	"strings"

	"github.com/firstgate/firstgate/bundle/internal/layout"
)

var podKind = Kind{Name: "Pod"}

// Logs returns the logs of a namespace. Those of "" are the hosts' logs and the loose ones.
func (g *Graph) Logs(namespace string) []*Log {
	if namespace == AllNamespaces {
		return slices.Clone(g.logs)
	}
	return slices.Clone(g.logsIn[namespace])
}

// Logs returns the logs of a pod's containers.
func (o *Object) Logs() []*Log {
	return slices.DeleteFunc(o.graph.Logs(o.Namespace), func(l *Log) bool { return l.Pod != o.Name })
}

// attributeLogs ties each log to its container, and keeps the longest of several copies.
func (g *Graph) attributeLogs() {
	type identity struct {
		namespace, pod, container, host, name string
		previous                              bool
	}
	var kept []*Log
	position := map[identity]int{}
	for _, log := range g.logs {
		place := log.file.place
		id := identity{name: place.Stem}
		if place.Pod == "" && place.Stem != "" && log.Container == "" {
			log.Pod, log.Container = g.splitStem(log.Namespace, place.Stem)
		}
		if log.Pod == "" {
			id.name = log.file.input + "\x00" + layout.Canonical(log.file.path)
		}
		id.namespace, id.pod, id.container, id.host, id.previous = log.Namespace, log.Pod, log.Container, log.Host, log.Previous
		if i, seen := position[id]; seen {
			if log.result.Lines > kept[i].result.Lines {
				kept[i] = log
			}
		} else if log.result.Lines > 0 {
			position[id] = len(kept)
			kept = append(kept, log)
		}
	}
	g.logs, g.logsIn = kept, map[string][]*Log{}
	for _, log := range kept {
		g.logsIn[log.Namespace] = append(g.logsIn[log.Namespace], log)
	}
}

// generatedName matches the pod names that controllers make. Their random parts have no vowels.
var generatedName = regexp.MustCompile(`^(.+?-(?:(?:[bcdf4-9]{5,10}-)?[bcdfghjklmnpqrstvwxz24-9]{5}|\d+))-(.+)$`)

// splitStem takes "<pod>-<container>" apart, in which both may hold hyphens.
func (g *Graph) splitStem(namespace, stem string) (pod, container string) {
	var candidates []*Object
	for end := strings.LastIndexByte(stem, '-'); end > 0; end = strings.LastIndexByte(stem[:end], '-') {
		if o := g.Get(podKind, namespace, stem[:end]); o != nil {
			candidates = append(candidates, o)
		}
	}
	if len(candidates) > 1 {
		candidates = slices.DeleteFunc(candidates, func(o *Object) bool {
			return !slices.ContainsFunc(append(o.Get("spec.initContainers").Items(), o.Get("spec.containers").Items()...),
				func(c Field) bool { return o.Name+"-"+c.Get("name").String() == stem })
		})
	}
	if len(candidates) > 0 {
		return candidates[0].Name, stem[len(candidates[0].Name)+1:]
	}
	if match := generatedName.FindStringSubmatch(stem); match != nil {
		return match[1], match[2]
	}
	return stem, ""
}

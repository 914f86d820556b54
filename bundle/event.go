package bundle

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/firstgate/firstgate/bundle/internal/decode"
)

var eventKind = Kind{Name: "Event"}

// Event is an event of either API, with its repeats.
type Event struct {
	Reason  string
	Warning bool
	Message Field
	// Container is set where the event is about one container of a pod.
	Container   string
	Count       int
	First, Last time.Time
}

func eventOf(o *Object) Event {
	e := Event{
		Reason: o.Get("reason").String(), Warning: o.Get("type").String() == "Warning", Message: o.Get("message").Or(o.Get("note")),
		Count: int(max(1, o.Get("count").Int(), o.Get("series.count").Int(), o.Get("deprecatedCount").Int())),
		First: cmp.Or(o.Get("firstTimestamp").Time(), o.Get("eventTime").Time(), o.Get("deprecatedFirstTimestamp").Time(), o.Created()),
	}
	e.Last = cmp.Or(o.Get("series.lastObservedTime").Time(), o.Get("lastTimestamp").Time(), o.Get("deprecatedLastTimestamp").Time(), e.First)
	if _, name, found := strings.Cut(o.Get("involvedObject").Or(o.Get("regarding")).Get("fieldPath").String(), "{"); found {
		e.Container = strings.TrimSuffix(name, "}")
	}
	return e
}

// indexEvents leaves the group out of its keys, since not every writer gives the apiVersion.
func (g *Graph) indexEvents() map[key][]*Object {
	index := map[key][]*Object{}
	for _, event := range g.lists[key{kind: eventKind, namespace: AllNamespaces}] {
		if about := event.doc.About; about.Name != "" {
			id := key{Kind{Name: event.doc.AboutKind}, about.Namespace, about.Name}
			index[id] = append(index[id], event)
		}
	}
	return index
}

// Events returns the events about an object, the latest last. Those of an earlier namesake are left out.
func (o *Object) Events() []Event {
	if o == nil {
		return nil
	}
	return o.graph.eventsAbout(key{Kind{Name: o.Kind.Name}, o.Namespace, o.Name}, o.UID)
}

// Events returns the events about something that need not be in the bundle, the latest last.
func (g *Graph) Events(kind Kind, namespace, name string) []Event {
	return g.eventsAbout(key{Kind{Name: kind.Name}, namespace, name}, "")
}

func (g *Graph) eventsAbout(id key, uid string) []Event {
	var events []Event
	for _, event := range g.events()[id] {
		// The kubelet gives a node's name as its UID.
		if about := event.doc.About.UID; sameUID(about, uid) || about == id.name {
			events = append(events, eventOf(event))
		}
	}
	slices.SortStableFunc(events, func(a, b Event) int { return a.Last.Compare(b.Last) })
	return events
}

var eventRecord = regexp.MustCompile(`(?m)^\[(?:New|Updated) Event\] ([^/\s]*)/(\S+)\r?\n\tresource: (.*)/([^/\s]+)/([^/\s]+)\r?\n\treason: (\S*)\r?\n(\tmessage: (.*?))\r?$(?:\n\tfull: (.*))?`)

// textEvent is what a record of events.log in Cluster API's e2e artifacts can be turned back into.
type textEvent struct {
	APIVersion string    `json:"apiVersion"`
	Kind       string    `json:"kind"`
	Metadata   reference `json:"metadata"`
	Involved   reference `json:"involvedObject"`
	Reason     string    `json:"reason"`
	Message    string    `json:"message"`
	Type       string    `json:"type"`
}

type reference struct {
	APIVersion      string `json:"apiVersion,omitempty"`
	Kind            string `json:"kind,omitempty"`
	Namespace       string `json:"namespace"`
	Name            string `json:"name"`
	ResourceVersion string `json:"resourceVersion,omitempty"`
}

func eventRecords(text string) (file decode.File) {
	line, counted := 1, 0
	for _, at := range eventRecord.FindAllStringSubmatchIndex(text, -1) {
		group := func(n int) string { return text[max(0, at[2*n]):max(0, at[2*n+1])] }
		line, counted = line+strings.Count(text[counted:at[14]], "\n"), at[14]
		event := textEvent{
			APIVersion: "v1", Kind: "Event", Reason: group(6), Message: group(8), Type: "Normal",
			// The line stands in for the resourceVersion, so that an update replaces the record before it.
			Metadata: reference{Namespace: group(1), Name: group(2), ResourceVersion: strconv.Itoa(line)},
			Involved: reference{APIVersion: group(3), Kind: group(4), Namespace: group(1), Name: group(5)},
		}
		if strings.Contains(group(9), `Type:"Warning"`) || strings.Contains(group(9), "Type:Warning") {
			event.Type = "Warning"
		}
		if encoded, err := json.Marshal(event); err == nil {
			file.Docs = append(file.Docs, decode.Synthesize(string(encoded), group(7), line))
		}
	}
	return file
}

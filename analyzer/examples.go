package analyzer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/firstgate/firstgate/bundle"
)

// CheckExamples runs the lines under a signature's fires and spares through the matching that a bundle's text
// goes through, in each container and gate that the signature is for. An error says which lines went wrong, and where.
func (a *Analyzer) CheckExamples(ctx context.Context, id string) error {
	s := a.catalog.byID[id]
	if s == nil {
		return fmt.Errorf("no pack declares the signature %s", id)
	}
	lines := slices.Concat(s.Fires, s.Spares)
	options := a.Wants()
	options.Stdin = strings.NewReader(s.exampleBundle(lines))
	b, err := bundle.Open(ctx, []string{"-"}, options)
	if err != nil {
		return err
	}
	c := &Context{bundle: b, catalog: a.catalog, signs: map[*bundle.Log][]sign{}}
	var faults []error
	for i, line := range lines {
		takers := c.takers(s, line, b.Management().Logs(fmt.Sprint("line-", i)))
		other := slices.IndexFunc(takers, func(taker *signature) bool { return taker != s })
		fail := func(format string, args ...any) {
			faults = append(faults, a.catalog.origins[id].errorAt(line, format+": %q", append(args, line)...))
		}
		switch fires := i < len(s.Fires); {
		case fires && other >= 0 && takers[other] != nil && s.find(line) >= 0:
			fail("%s should fire, but %s comes first and takes the line", id, takers[other].ID)
		case fires && other >= 0:
			fail("%s should fire, and does not", id)
		case !fires && slices.Contains(takers, s):
			fail("%s should spare the line, and fires", id)
		}
	}
	return errors.Join(faults...)
}

var wildcard = regexp.MustCompile(`[*?]|\[(.)[^\]]*\]`)

// exampleBundle puts each line in a namespace of its own, as the whole log of each of the signature's containers.
func (s *signature) exampleBundle(lines []string) string {
	containers := s.Container
	if len(containers) == 0 {
		containers = texts{"*"}
	}
	var text strings.Builder
	for i, line := range lines {
		for _, container := range containers {
			name := wildcard.ReplaceAllStringFunc(container, func(match string) string { return cmp.Or(wildcard.FindStringSubmatch(match)[1], "x") })
			fmt.Fprintf(&text, "-- namespaces/line-%d/pods/example/%s/%[2]s/logs/current.log --\n%s\n", i, name,
				strings.ReplaceAll(strings.TrimSpace(line), "\n", `\n`))
		}
	}
	return text.String()
}

// takers returns the signature, or nil, that takes a line in each place that s is for.
func (c *Context) takers(s *signature, line string, logs []*bundle.Log) (takers []*signature) {
	if !s.inLogs() {
		return []*signature{c.recognize(&Fault{Detail: line, rule: c.catalog.rules[ruleUnmet]}, nil).known}
	}
	first := func(faults []*Fault) *Fault { return append(faults, &Fault{})[0] }
	for _, log := range logs {
		one := []*bundle.Log{log}
		if !s.bound() {
			takers = append(takers, c.recognize(first(c.Signs(one)), nil).known)
		}
		for _, gate := range c.catalog.gatesServed(s) {
			takers = append(takers, first(c.collect(one, func(open sign) bool {
				conditional := open.When.Regexp != nil || (open.Named && open.hit.About.Name == "")
				return open.serves(gate) && (open.signature == s || !conditional)
			})).known)
		}
	}
	if len(takers) == 0 {
		return []*signature{nil}
	}
	return takers
}

func (c *catalog) gatesServed(s *signature) (gates []*gateDef) {
	if !s.bound() {
		return nil
	}
	for _, id := range slices.Sorted(maps.Keys(c.gates)) {
		if !slices.Contains(s.Gates, anyGate) && s.serves(c.gates[id]) {
			gates = append(gates, c.gates[id])
		}
	}
	if len(gates) == 0 {
		return []*gateDef{{Stage: s.Stage}}
	}
	return gates
}

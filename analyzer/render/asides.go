package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/firstgate/firstgate/analyzer"
)

// asides lists, in the terminal report, all that is not the answer. shown counts the findings above it.
func (t text) asides(c *analyzer.Cluster, lead *analyzer.Finding, shown int) {
	var causes, follows, decoys, waits, notes []string
	behind := heldUpBy(c, lead)
	for i := range c.Findings {
		f := &c.Findings[i]
		entry := f.Summary
		if f.Role != analyzer.Note || len(f.Gates) > 0 {
			entry = t.clip(entry, shortEntry)
		}
		if len(f.Siblings) > 0 && (f.Role != analyzer.Consequence || f.SetAside != "") {
			entry = fmt.Sprintf("%s (and %d more like it).", strings.TrimSuffix(entry, "."), len(f.Siblings))
		}
		switch {
		case f == lead, f.Role == analyzer.Cause && i < shown, f.Muted:
		case f.Role == analyzer.Cause:
			causes = append(causes, entry)
		case f.SetAside != "":
			decoys = append(decoys, entry+" "+f.SetAside)
		case f.Role == analyzer.Consequence && slices.ContainsFunc(f.Gates, func(id string) bool { return behind[id] }):
			follows = append(follows, entry)
		case f.Role == analyzer.Consequence:
			// It follows from a wait that is listed below.
		case len(f.Gates) > 0:
			waits = append(waits, f.Stage+": "+entry)
		default:
			notes = append(notes, entry)
		}
	}
	if len(slices.Concat(causes, follows, decoys, waits, notes))+len(c.Missing) > 0 {
		t.blank()
	}
	t.labelled("More causes", asideColumn, t.first(causes, shownEntries))
	t.labelled("Follows from this", asideColumn, t.first(follows, shownEntries))
	t.labelled("Not the cause", asideColumn, t.first(decoys, shownEntries-1))
	t.labelled("Also waiting", asideColumn, t.first(waits, shownEntries-1))
	t.labelled("Notes", asideColumn, t.first(notes, shownEntries))
	label := "Not in this bundle"
	for _, gap := range mergeGaps(c.Missing) {
		t.labelled(label, asideColumn, []string{gap.What + ":"})
		t.command(asideColumn, gap.Collect)
		label = ""
	}
}

// heldUpBy returns the gates of the causes and of the leading wait, and all that they block.
func heldUpBy(c *analyzer.Cluster, lead *analyzer.Finding) map[string]bool {
	behind := map[string]bool{}
	for i := range c.Findings {
		if f := &c.Findings[i]; f == lead || f.Role == analyzer.Cause {
			for _, id := range f.Gates {
				behind[id] = true
			}
		}
	}
	for grown := true; grown; {
		grown = false
		for _, g := range c.Gates {
			if !behind[g.ID] && slices.ContainsFunc(g.BlockedBy, func(id string) bool { return behind[id] }) {
				behind[g.ID], grown = true, true
			}
		}
	}
	return behind
}

// mergeGaps joins the gaps that one command fills.
func mergeGaps(gaps []analyzer.Gap) (merged []analyzer.Gap) {
	for _, gap := range gaps {
		if i := slices.IndexFunc(merged, func(old analyzer.Gap) bool { return old.Collect == gap.Collect }); i >= 0 {
			merged[i].What += ", " + gap.What
		} else {
			merged = append(merged, gap)
		}
	}
	return merged
}

func (t text) mutes(mutes []analyzer.Mute) {
	var entries []string
	for _, mute := range mutes {
		entries = append(entries, mute.Rule+": "+count(mute.Count, "finding"))
	}
	if len(entries) > 0 {
		t.blank()
		t.labelled("Muted", asideColumn, entries)
	}
}

// Package shrink cuts a bundle down to a small one with the same diagnosis.
//
// It knows no rule. It takes parts away, analyzes what is left, and puts them back if the diagnosis has changed:
// first objects and logs, then log lines, then fields.
package shrink

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/cmd/firstgate/internal/fixture"
)

// Job is one bundle to shrink.
type Job struct {
	Analyzer *analyzer.Analyzer
	// Bundle was opened with Wants, and Report is its diagnosis.
	Bundle *bundle.Bundle
	Report *analyzer.Report
	// Partial is set where Report leaves out subjects, which then do not matter.
	Partial bool
	// Others are the bundle's files, as Survey lists them.
	Others []File
	// At is the time as of which Report was made, where that is not the capture time.
	At time.Time
	// Keep holds texts whose log lines and fields stay, whether they matter or not.
	Keep []string
}

// keepPattern is the id of the log lines that Job.Keep selects. No signature can have it.
const keepPattern = "keep"

// Wants returns the options with which to open a bundle for shrinking.
func Wants(a *analyzer.Analyzer, keep []string) bundle.Options {
	options := a.Wants()
	if len(keep) > 0 {
		options.Patterns = append(options.Patterns, bundle.Pattern{ID: keepPattern, Literals: keep, Match: func(line string) (string, bool) { return line, true }})
	}
	return options
}

// Case is a shrunk bundle.
type Case struct {
	Files fixture.Files
	// At is set where the diagnosis needs a time other than the case's capture time.
	At time.Time
	// Report is the diagnosis of Files.
	Report *analyzer.Report
	// Drift names the gates whose status the case could not keep.
	Drift []string
	// Unkept are the texts of Job.Keep that the bundle does not hold.
	Unkept []string
}

// shrinker holds the state of one Shrink.
type shrinker struct {
	Job
	ctx   context.Context
	model *model
	// wanted is the diagnosis that every step must keep.
	wanted string
}

// Shrink returns a case with the job's verdicts, first unmet stages and causes, or an error if it cannot make one.
func Shrink(ctx context.Context, job Job) (*Case, error) {
	s := &shrinker{Job: job, ctx: ctx, model: newModel(job)}
	// A case that needs no flag is the better one, so try whether its timestamp file can stand for --at.
	if !job.At.IsZero() {
		if s.model.captured, s.At = job.At, (time.Time{}); s.anchor("") != nil {
			s.model.captured, s.At = job.Bundle.CapturedAt(), job.At
		}
	}
	if err := s.anchor("once it is written as text"); err != nil {
		return nil, err
	}
	s.dropParts()
	s.model.mask()
	if err := s.anchor("once its secrets are masked"); err != nil {
		return nil, err
	}
	s.dropLines()
	s.dropFields()
	s.dropParts()
	s.dropFolders()
	s.model.finish()
	c := &Case{Files: s.model.files(), At: s.At}
	text := string(c.Files.Txtar(""))
	c.Unkept = slices.DeleteFunc(slices.Clone(job.Keep), func(kept string) bool {
		return strings.Contains(text, kept) || strings.Contains(text, strings.ReplaceAll(kept, `"`, `\"`))
	})
	return c, c.Check(ctx, job)
}

// anchor makes the model's present diagnosis the one to keep, provided that it is the original's.
func (s *shrinker) anchor(when string) error {
	report, err := s.analyze(s.ctx, s.model.files(), s.At)
	if err != nil {
		return err
	}
	report = s.subjectsOf(report)
	if got, want := essence(report, true), essence(s.Report, true); got != want {
		return fmt.Errorf("the bundle cannot be shrunk: %s, its diagnosis changes from\n%s to\n%s", when, want, got)
	}
	s.wanted = diagnosis(report)
	return nil
}

// holds reports whether the model still gives the wanted diagnosis.
func (s *shrinker) holds() bool {
	report, err := s.analyze(s.ctx, s.model.files(), s.At)
	return err == nil && diagnosis(s.subjectsOf(report)) == s.wanted
}

func (j *Job) analyze(ctx context.Context, files fixture.Files, at time.Time) (*analyzer.Report, error) {
	b, err := files.Open(ctx, j.Analyzer.Wants())
	if err != nil {
		return nil, err
	}
	return j.Analyzer.Analyze(b, analyzer.Options{At: at}), nil
}

// Check analyzes the case as a user would, from its txtar text, and compares the result with the job's.
func (c *Case) Check(ctx context.Context, job Job) (err error) {
	if c.Report, err = job.analyzeText(ctx, c); err != nil {
		return err
	}
	report := job.subjectsOf(c.Report)
	if got, want := essence(report, true), essence(job.Report, true); got != want {
		return fmt.Errorf("the shrunk case does not give the same diagnosis, which is a defect in firstgate:\n%s became\n%s", want, got)
	}
	c.Drift = drift(job.Report, report)
	return nil
}

func (j *Job) analyzeText(ctx context.Context, c *Case) (*analyzer.Report, error) {
	options := j.Analyzer.Wants()
	options.Stdin = bytes.NewReader(c.Files.Txtar(""))
	b, err := bundle.Open(ctx, []string{"-"}, options)
	if err != nil {
		return nil, err
	}
	return j.Analyzer.Analyze(b, analyzer.Options{At: c.At}), nil
}

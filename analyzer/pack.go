package analyzer

import (
	"embed"
	"errors"
	"io/fs"
	"time"

	"go.yaml.in/yaml/v3"
)

const packVersion = "firstgate/v1"

// Pack is a named set of gates, conditions, signatures and rules, with the code that applies them.
type Pack struct {
	name    string
	files   []*packFile
	inspect func(*Context)
}

// ParsePack reads a user's pack, which is one file of data and no code; path names it in errors.
// Its signatures come before those of every pack that LoadPack has read. Several may share a name.
func ParsePack(path string, source []byte) (*Pack, error) {
	file, err := parsePackFile(path, source)
	if err != nil {
		return nil, err
	}
	file.user = true
	return &Pack{name: file.Name, files: []*packFile{file}}, nil
}

// LoadPack reads the *.yaml files of one pack; docs/packs.md gives their format.
// inspect, which may be nil, finds the pack's subjects and evaluates their gates.
func LoadPack(files fs.FS, inspect func(*Context)) (*Pack, error) {
	names, err := fs.Glob(files, "*.yaml")
	if err != nil || len(names) == 0 {
		return nil, errors.Join(errors.New("a pack needs at least one *.yaml file"), err)
	}
	pack := &Pack{inspect: inspect}
	for _, name := range names {
		source, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		file, err := parsePackFile(name, source)
		if err != nil {
			return nil, err
		}
		if pack.name != "" && pack.name != file.Name {
			return nil, file.errorAt("name", "the pack is called %q in another file", pack.name)
		}
		pack.name, pack.files = file.Name, append(pack.files, file)
	}
	return pack, nil
}

//go:embed engine.yaml
var engineData embed.FS

// The rules and gate that the engine itself reports.
const (
	ruleUnmet            = "firstgate/unmet"
	ruleBlocked          = "firstgate/blocked"
	ruleUnknownCondition = "firstgate/unknown-condition"
	gateEvidence         = "firstgate/evidence"
)

func enginePack() (*Pack, error) { return LoadPack(engineData, nil) }

type packFile struct {
	APIVersion string `yaml:"apiVersion"`
	Kind       string `yaml:"kind"`
	Name       string `yaml:"name"`
	// Kinds are patterns over "Kind.group" that select the objects to load.
	Kinds      []string        `yaml:"kinds"`
	Stages     []*stageDef     `yaml:"stages"`
	Gates      []*gateDef      `yaml:"gates"`
	Rules      []*ruleDef      `yaml:"rules"`
	Conditions []*conditionDef `yaml:"conditions"`
	Signatures []*signature    `yaml:"signatures"`
	Overrides  []*override     `yaml:"overrides"`
	Glossary   []*term         `yaml:"glossary"`

	path string
	// node is the part of the file in which errors are placed.
	node *yaml.Node
	user bool
}

type stageDef struct {
	ID    string `yaml:"id"`
	Title string `yaml:"title"`
	// After is the stage that it follows, where that is not the one declared before it.
	After string `yaml:"after"`
	order int
}

type gateDef struct {
	ID    string `yaml:"id"`
	Stage string `yaml:"stage"`
	// Title is what the gate waits for, as a noun phrase. {name} is its object's name.
	Title string `yaml:"title"`
	// Passes says, for the reference, when the gate is met.
	Passes   string        `yaml:"passes"`
	Needs    []string      `yaml:"needs"`
	Patience time.Duration `yaml:"patience"`
	Once     bool          `yaml:"once"`
	// Transient marks a gate that exists only while it is not met, so that no case can see it passed.
	Transient bool `yaml:"transient"`
	// Milestone is the gate's entry in the timeline.
	Milestone string `yaml:"milestone"`
	fieldGate `yaml:",inline"`

	stage *stageDef
	order int
}

type ruleDef struct {
	ID          string `yaml:"id"`
	Summary     string `yaml:"summary"`
	Explanation string `yaml:"explanation"`
	Advice      string `yaml:"advice"`
	// Severity is Error where it is left out.
	Severity Severity `yaml:"severity"`
	// Grace is how long an Error is taken for a Wait, since healthy starts show it too.
	Grace time.Duration `yaml:"grace"`
	// Symptom marks a rule whose faults give way to any that lie deeper.
	Symptom bool `yaml:"symptom"`
	// Standalone marks a fault that no unmet need can explain.
	Standalone bool `yaml:"standalone"`
}

// override changes what another pack says of a gate or a rule.
type override struct {
	ID       string         `yaml:"id"`
	Patience *time.Duration `yaml:"patience"`
	Grace    *time.Duration `yaml:"grace"`
	Advice   string         `yaml:"advice"`
}

// term explains words that people meet in a cluster, such as a condition's reason. It has no part in an analysis.
type term struct {
	Terms texts  `yaml:"terms"`
	Means string `yaml:"means"`
	// See lists the gates and rules that deal with it.
	See texts `yaml:"see"`
}

// texts is one string or a list of them.
type texts []string

func (t *texts) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*t = texts{node.Value}
		return nil
	}
	return node.Decode((*[]string)(t))
}

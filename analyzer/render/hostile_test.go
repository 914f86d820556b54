package render

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"flag"
	"html"
	"io"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	dom "golang.org/x/net/html"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/firstgate/firstgate/analyzer"
)

// The properties are checked on the same cases each time, unless -rapid.seed names others.
func init() { _ = flag.Set("rapid.seed", "1") }

var hostile = []string{
	`</script><script>alert(1)</script><img src=x onerror=alert(1)>`, `"' onload="alert(1)`, `</style></svg></details><!--`, `]]>&amp;&#0;<?x`,
	"` ``` ~~~ ````", `| a \| b \\| c |`, `**b** _i_ ~~s~~ $x$ \`, `[a](javascript:x) ![i](//e.test/i) [^1] <https://e.test>`,
	`@octocat @org/team #12 GH-3 :smile: www.e.test https://e.test a@e.test`,
	`{code}{noformat}{NOFORMAT}{panel}{color:red}{{m}}`, `[~admin] [a|b] !i.png! *b* -s- +u+ ^s^ ??c?? (x) :) OCPBUGS-1 \\`,
	"\n# h\n- l\nh1. t\r\n---\n", "\x00\x08\x0b\x1b[2J\x1b]0;t\x07\x7f\u0085\u202e\ufffe\xff", `[[ATTACHMENT|/etc/passwd]] {{.}} %s: - &a *a`,
}

// tainted writes an output with some text put into every string that a bundle or a user's pack can reach.
func tainted(t *testing.T, o output, text string) string {
	t.Helper()
	seal := func(s string) string {
		carrier := analyzer.Report{Version: s + text}
		carrier.Seal()
		return carrier.Version
	}
	return o.write(t, Options{Verbose: true}, func(report *analyzer.Report) *analyzer.Report {
		// The copy shares no slice, so each string is changed once.
		var copied analyzer.Report
		data, _ := json.Marshal(report)
		if err := unmarshalJSON(string(data), &copied); err != nil {
			t.Fatal(err)
		}
		taint(reflect.ValueOf(&copied).Elem(), text)
		copied.Seal()
		*report = copied
		return report
	}, seal)
}

func unmarshalJSON(text string, into any) error { return json.Unmarshal([]byte(text), into) }

func taint(v reflect.Value, text string) {
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[string]() && v.Len() > 0:
		v.SetString(v.String() + text)
	case kind == reflect.Slice:
		for i := range v.Len() {
			taint(v.Index(i), text)
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				taint(v.Field(i), text)
			}
		}
	}
}

// reading is what a reader of a format makes of it: the kinds of things in it, and its words.
type reading struct {
	things map[string]bool
	text   string
}

func read(t *testing.T, format, out string) reading {
	t.Helper()
	switch format {
	case "markdown":
		return readMarkdown(t, out)
	case "html":
		return readHTML(out)
	case "jira":
		return readJira(t, out)
	case "junit":
		return readXML(t, out)
	case "json", "yaml":
		var value any
		if err := yaml.Unmarshal([]byte(strings.ReplaceAll(out, "\ufffe", `\ufffe`)), &value); err != nil {
			t.Fatal(err)
		}
		r := reading{things: map[string]bool{}}
		r.data("", value)
		return r
	}
	return reading{text: out}
}

func (r *reading) data(path string, value any) {
	switch r.things[path] = true; value := value.(type) {
	case map[string]any:
		for key, field := range value {
			r.data(path+"."+key, field)
		}
	case []any:
		for _, item := range value {
			r.data(path+"[]", item)
		}
	case string:
		r.text += value + "\n"
	}
}

// readHTML lists each element by the path to it, with the names of its attributes.
func readHTML(out string) reading {
	r := reading{things: map[string]bool{}}
	var text strings.Builder
	var walk func(path string, n *dom.Node)
	walk = func(path string, n *dom.Node) {
		switch {
		case n.Type == dom.TextNode:
			text.WriteString(n.Data)
		case n.Type == dom.CommentNode:
			r.things["comment"] = true
		case n.Data == "script" || n.Data == "style":
			r.things[n.Data+n.FirstChild.Data] = true
			return
		case n.Data != "code": // a word may be put into code to disarm it
			path += ">" + n.Data
			for _, attribute := range append(n.Attr, dom.Attribute{}) {
				r.things[path+" "+attribute.Key] = true
			}
		}
		for child := range n.ChildNodes() {
			walk(path, child)
		}
	}
	page, _ := dom.Parse(strings.NewReader(out)) // a string is read without error
	walk("", page)
	r.text = text.String()
	return r
}

var (
	inCode = regexp.MustCompile(`(?s)<code[ >].*?</code>`)
	// mention is what GitHub links after it has parsed the Markdown.
	mention = regexp.MustCompile(`@\w|(?:^|[^&])#\d|GH-\d|:[a-z]+:|\$x\$`)
)

func readMarkdown(t *testing.T, out string) reading {
	t.Helper()
	var page bytes.Buffer
	gfm := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote), goldmark.WithRendererOptions(goldhtml.WithUnsafe()))
	if err := gfm.Convert([]byte(out), &page); err != nil {
		t.Fatal(err)
	}
	if found := mention.FindString(inCode.ReplaceAllString(page.String(), " ")); found != "" {
		t.Errorf("GitHub would act on %q", found)
	}
	return readHTML(page.String())
}

var (
	jiraBlock  = regexp.MustCompile(`(?s)\{noformat\}\n(.*?)\n\{noformat\}`)
	jiraOwn    = regexp.MustCompile(`(?m)\\.|&#\d+;|\{\{|\}\}|^h\d\. |^\* |^\*|\*( |$)|\((/|x|!|-|\?|off)\) |[A-Za-z0-9]([-_][A-Za-z0-9]+)+`)
	jiraActive = regexp.MustCompile(`[{}\[\]\\*_+^~!?<@-]|://|\(x\)|:\)`)
)

// readJira takes away the escapes and the markup that firstgate writes. No special character may be left.
func readJira(t *testing.T, out string) reading {
	t.Helper()
	r := reading{things: map[string]bool{}}
	for _, block := range jiraBlock.FindAllStringSubmatch(out, -1) {
		if r.text += block[1]; regexp.MustCompile(`(?i)\{(noformat|code)`).MatchString(block[1]) {
			t.Errorf("a block is ended early: %s", block[1])
		}
	}
	columns := 0
	for line := range strings.Lines(jiraBlock.ReplaceAllString(out, "")) {
		if found := jiraActive.FindString(jiraOwn.ReplaceAllString(line, "")); found != "" {
			t.Errorf("Jira would act on %q in %s", found, line)
		}
		if strings.HasPrefix(line, "||") {
			columns = strings.Count(line, "||")
		} else if strings.Contains(line, "|") && strings.Count(line, "|") != columns {
			t.Errorf("a row has other columns than its table: %s", line)
		}
		r.text += html.UnescapeString(regexp.MustCompile(`\\(.)`).ReplaceAllString(line, "$1"))
	}
	return r
}

func readXML(t *testing.T, out string) reading {
	t.Helper()
	r := reading{things: map[string]bool{}}
	for decoder := xml.NewDecoder(strings.NewReader(out)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return r
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			for _, attribute := range token.Attr {
				r.things[token.Name.Local+" "+attribute.Name.Local], r.text = true, r.text+attribute.Value+"\n"
			}
		case xml.CharData:
			if r.text += string(token); bytes.Contains(token, []byte("[[ATTACHMENT")) {
				t.Error("a CI server would attach a file")
			}
		}
	}
}

func TestHostileTextStaysText(t *testing.T) {
	for _, o := range outputs() {
		t.Run(o.name, func(t *testing.T) {
			t.Parallel()
			benign := read(t, o.format, tainted(t, o, " and so on"))
			for _, text := range hostile {
				out := tainted(t, o, " "+text)
				if strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) }) {
					t.Errorf("%q: a control character is written", text)
				}
				got := read(t, o.format, out)
				for thing := range got.things {
					if !benign.things[thing] {
						t.Errorf("%q adds %s", text, thing)
					}
				}
				if printable := !strings.ContainsAny(text, "\n\x00"); printable && !strings.Contains(got.text, text) {
					t.Errorf("%q is not shown as it is", text)
				}
			}
		})
	}
}

func TestMarkdownReadsBackAsItsText(t *testing.T) {
	parts := strings.Split("a B 1 . ) - + = _ * ` \\ | < > & # ! [ ] ( ~ : @ $ www. http:// &lt; é", " ")
	rapid.Check(t, func(rt *rapid.T) {
		text := strings.TrimSpace(strings.Join(rapid.SliceOfN(rapid.SampledFrom(append(parts, " ")), 1, 12).Draw(rt, "parts"), ""))
		if text == "" || strings.Contains(text, "  ") {
			return
		}
		table := func(cell string) string { return markdown.table([]string{"h"}, [][]string{{cell}}) }
		for _, wrap := range []func(string) string{
			func(s string) string { return markdown.text(s) }, func(s string) string { return markdown.bullet + markdown.text(s) },
			func(s string) string { return table(markdown.text(s)) }, func(s string) string { return table(markdown.code(s)) },
		} {
			got, want := readMarkdown(t, wrap(text)), readMarkdown(t, wrap("x"))
			if !cmp.Equal(got.things, want.things) || strings.TrimSpace(got.text) != strings.TrimSpace(strings.Replace(want.text, "x", text, 1)) {
				rt.Fatalf("%s reads as %q", wrap(text), got.text)
			}
		}
	})
}

// TestNoFormatShowsASecret puts secrets into every string. The command's own test puts them into a bundle.
func TestNoFormatShowsASecret(t *testing.T) {
	for _, o := range outputs() {
		out := tainted(t, o, " password=hunter2x https://jo:hunter2x@proxy:3128 Bearer hunter2x.abc")
		if strings.Contains(out, "hunter2") || !strings.Contains(read(t, o.format, out).text, "password=***") {
			t.Errorf("%s shows a secret, or not where it stood", o.name)
		}
	}
}

package logscan

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Level is how serious a line says it is.
type Level int

// The levels.
const (
	Info Level = iota
	Error
	Fatal
)

// Subject is the object that a controller's line names.
type Subject struct{ Kind, Namespace, Name string }

// cutStamp removes the RFC 3339 time that `oc` and the container runtime put before a line.
func cutStamp(line []byte) (stamp, rest []byte) {
	if len(line) < 21 || line[4] != '-' || line[10] != 'T' {
		return nil, line
	}
	end := bytes.IndexAny(line[:min(len(line), 40)], " \t")
	if end < 0 {
		return nil, line
	}
	stamp, rest = line[:end], line[end+1:]
	if len(rest) > 9 && (bytes.HasPrefix(rest, []byte("stdout ")) || bytes.HasPrefix(rest, []byte("stderr "))) {
		rest = rest[9:]
	}
	return stamp, rest
}

func isKlog(line []byte) bool {
	return len(line) > 21 && line[5] == ' ' && line[8] == ':' && line[14] == '.' && strings.IndexByte("IWEF", line[0]) >= 0
}

var (
	errorWord = regexp.MustCompile(`(?i)^(\d[\d/:.,-]*[ T]?[\d:.,]*Z? +)?(│ )?(error[: \t]|\[error\])|"(level|severity)": ?"error"|\blevel=error\b|[\t\[]error[\t\]]`)
	fatalWord = regexp.MustCompile(`(?i)^(\d[\d/:.,-]*[ T]?[\d:.,]*Z? +)?(panic: |fatal( error)?[: \t]|\[fatal\])|"(level|severity)": ?"(fatal|d?panic)"|\blevel=(fatal|panic)\b|[\t\[](fatal|panic)[\t\]]`)
)

// LevelOf reads the level of a line in klog, zap, logrus or plain form.
func LevelOf(line []byte) Level {
	_, line = cutStamp(line)
	if isKlog(line) {
		return [256]Level{'E': Error, 'F': Fatal}[line[0]]
	}
	head := line[:min(len(line), 96)]
	switch {
	case bytes.HasPrefix(head, []byte(`{"level":"info"`)):
	case bytes.HasPrefix(head, []byte(`{"level":"error"`)):
		return Error
	case containsAny(head, "atal", "ATAL", "anic", "ANIC") && fatalWord.Match(head):
		return Fatal
	case containsAny(head, "rror", "RROR") && errorWord.Match(head):
		return Error
	}
	return Info
}

func containsAny(b []byte, words ...string) bool {
	for _, word := range words {
		if bytes.Contains(b, []byte(word)) {
			return true
		}
	}
	return false
}

// Record is a line taken apart.
type Record struct {
	// Text is the line without its time and header.
	Text string
	// Message and Err are the two parts of a structured line. Otherwise Message is Text.
	Message, Err string
	// fields is the JSON, where the line has any.
	fields string
}

var consoleHeader = regexp.MustCompile(`^(DEBUG|INFO|WARN|ERROR|FATAL|\x1b\[\d+m[A-Z]+\x1b\[0m)\s+|^\d{4}/\d\d/\d\d \d\d:\d\d:\d\d(\.\d+)? `)

// Parse takes a line apart.
func Parse(line string) Record {
	text := line
	for range 2 { // the collector's time, then the program's own
		_, rest := cutStamp([]byte(text[:min(len(text), 64)]))
		text = text[min(len(text), 64)-len(rest):]
	}
	if strings.HasPrefix(text, `{"`) {
		r := Record{Text: text, fields: text}
		r.Message, r.Err = r.first("msg", "message"), r.first("error", "err")
		if r.Message == "" && r.Err == "" {
			r.Message = text
		}
		return r
	}
	if isKlog([]byte(text[:min(len(text), 22)])) {
		_, text, _ = strings.Cut(text, "] ")
	} else if header := consoleHeader.FindString(text); header != "" {
		text = text[len(header):]
	}
	r := Record{Text: text, Message: text}
	if before, fields, found := strings.Cut(text, "\t{\""); found {
		r.Message, r.fields = before[strings.LastIndexByte(before, '\t')+1:], `{"`+fields
	} else if message, ok := quotedPrefix(text); ok {
		r.Message = message
	} else if message := r.Field("msg"); message != "" {
		r.Message = message
	}
	r.Err = r.first("err", "error")
	return r
}

func (r Record) first(keys ...string) string {
	for _, key := range keys {
		if value := r.Field(key); value != "" {
			return value
		}
	}
	return ""
}

// Field returns the value of a key in a JSON line, or of key="value" in a klog or logrus line.
func (r Record) Field(key string) string {
	if r.fields != "" {
		return gjson.Get(r.fields, gjson.Escape(key)).Str
	}
	_, after, found := strings.Cut(r.Text, " "+key+`="`)
	if !found {
		return ""
	}
	value, _ := quotedPrefix(r.Text[len(r.Text)-len(after)-1:])
	return value
}

func quotedPrefix(s string) (string, bool) {
	if !strings.HasPrefix(s, `"`) {
		return "", false
	}
	quoted, err := strconv.QuotedPrefix(s)
	if err != nil {
		return Unescape(s[1:]), true // the line was cut
	}
	value, err := strconv.Unquote(quoted)
	return value, err == nil
}

var unescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\t`, "\t", `\u003c`, "<", `\u003e`, ">", `\u0026`, "&")

// Unescape undoes the quoting of JSON and klog values anywhere in a line.
func Unescape(s string) string {
	if strings.IndexByte(s, '\\') < 0 {
		return s
	}
	return unescaper.Replace(s)
}

var objectPair = regexp.MustCompile(` ([A-Z]\w+)="([a-z0-9-]+)/([a-z0-9.-]+)"`)

// Subject returns the object that the line names, as controller-runtime and klog write it.
func (r Record) Subject() Subject {
	if name := r.Field("name"); name != "" {
		if s := (Subject{r.Field("controllerKind"), r.Field("namespace"), name}); s.Kind != "" || s.Namespace != "" {
			return s
		}
	}
	if r.fields == "" && strings.Contains(r.Text, `="`) {
		if pair := objectPair.FindStringSubmatch(r.Text); pair != nil {
			return Subject{pair[1], pair[2], pair[3]}
		}
	}
	return Subject{}
}

// TimeOf reads a line's time. klog leaves out the year, which is taken to be the latest that is not past near.
func TimeOf(line string, near time.Time) time.Time {
	head := []byte(line[:min(len(line), 64)])
	stamp, _ := cutStamp(head)
	switch {
	case stamp != nil:
		return parseTime(time.RFC3339Nano, string(stamp))
	case isKlog(head):
		t := parseTime("2006 0102 15:04:05.000000", strconv.Itoa(near.Year())+" "+line[1:21])
		if t.After(near.Add(48 * time.Hour)) {
			t = t.AddDate(-1, 0, 0)
		}
		if near.IsZero() {
			return time.Time{}
		}
		return t
	case strings.HasPrefix(line, `{"`):
		for _, key := range []string{"ts", "time", "timestamp"} {
			if value := gjson.Get(line, key); value.Type == gjson.Number && value.Num > 1e9 && value.Num < 1e10 {
				return time.UnixMilli(int64(value.Num * 1000)).UTC()
			} else if value.Exists() {
				return parseTime(time.RFC3339Nano, value.Str)
			}
		}
	case strings.HasPrefix(line, `time="`):
		value, _ := quotedPrefix(line[len("time="):])
		return parseTime(time.RFC3339Nano, value)
	case len(line) >= 19 && line[4] == '/':
		return parseTime("2006/01/02 15:04:05", line[:19])
	}
	return time.Time{}
}

func parseTime(layout, value string) time.Time {
	t, err := time.Parse(layout, value)
	if err != nil {
		return time.Time{}
	}
	return t.UTC()
}

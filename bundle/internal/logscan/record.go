package logscan

import (
	"bytes"
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Subject is the object that a controller's line names.
type Subject struct{ Kind, Namespace, Name string }

// cutStamp removes the RFC 3339 time that `oc` and the container runtime put before a line.
func cutStamp(line []byte) (stamp, rest []byte) {
	if len(line) < 21 || line[4] != '-' || line[10] != 'T' {
		return nil, line
	}
	head, end := line[:min(len(line), 40)], len("2006-01-02T15:04:05")
	for end < len(head) && head[end] > ' ' {
		end++
	}
	if end == len(head) {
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

// Record is a line taken apart.
type Record struct {
	// Text is the line without its time and header.
	Text string
	// Message and Err are the two parts of a structured line. Otherwise Message is Text.
	Message, Err string
	// fields is the JSON, where the line has any.
	fields string
	// subject is set for a line that is all JSON.
	subject Subject
}

var consoleHeader = regexp.MustCompile(`^(?:(?:DEBUG|INFO|WARN|ERROR|FATAL)\s+|\d{4}/\d\d/\d\d \d\d:\d\d:\d\d(?:\.\d+)? )`)

// Parse takes a line apart.
func Parse(line string) Record {
	text := line
	for range 2 { // the collector's time, then the program's own
		_, rest := cutStamp([]byte(text[:min(len(text), 64)]))
		text = text[min(len(text), 64)-len(rest):]
	}
	if strings.HasPrefix(text, `{"`) {
		return parseJSON(text)
	}
	if isKlog([]byte(text[:min(len(text), 22)])) {
		_, text, _ = strings.Cut(text, "] ")
	} else if header := consoleHeader.FindString(text[:min(len(text), 64)]); header != "" {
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

// parseJSON takes all that each kept line is asked for in one pass.
func parseJSON(text string) Record {
	r := Record{Text: text, fields: text}
	var subject Subject
	gjson.Parse(text).ForEach(func(key, value gjson.Result) bool {
		var field *string
		switch key.Str {
		case "msg", "message":
			field = &r.Message
		case "error", "err":
			field = &r.Err
		case "controllerKind":
			field = &subject.Kind
		case "namespace":
			field = &subject.Namespace
		case "name":
			field = &subject.Name
		default:
			return true
		}
		*field = cmp.Or(*field, value.Str)
		return true
	})
	if r.subject = subject; r.Message == "" && r.Err == "" {
		r.Message = text
	}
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
	// An equals sign is rare in a line, and a space is not.
	for at := 0; ; at++ {
		next := strings.Index(r.Text[at:], `="`)
		if next < 0 {
			return ""
		}
		at += next
		if before, found := strings.CutSuffix(r.Text[:at], key); found && strings.HasSuffix(before, " ") {
			value, _ := quotedPrefix(r.Text[at+1:])
			return value
		}
	}
}

func quotedPrefix(s string) (string, bool) {
	if !strings.HasPrefix(s, `"`) {
		return "", false
	}
	for end := 1; ; end++ {
		next := strings.IndexByte(s[end:], '"')
		if next < 0 {
			return Unescape(s[1:]), true // the line was cut
		}
		end += next
		if backslashes := end - len(strings.TrimRight(s[:end], `\`)); backslashes%2 == 1 {
			continue
		}
		// Most values have no escape but for quotes, and strconv takes its time over each character.
		if value := strings.ReplaceAll(s[1:end], `\"`, `"`); strings.IndexByte(value, '\\') < 0 {
			return value, true
		}
		if value, err := strconv.Unquote(s[:end+1]); err == nil {
			return value, true
		}
		return Unescape(s[1:end]), true
	}
}

var unescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\t`, "\t", `\u003c`, "<", `\u003e`, ">", `\u0026`, "&")

// Unescape undoes the quoting of JSON and klog values anywhere in a line.
func Unescape(s string) string {
	if strings.IndexByte(s, '\\') < 0 {
		return s
	}
	return unescaper.Replace(s)
}

var objectName = regexp.MustCompile(`^([a-z0-9-]+)/([a-z0-9.-]+)"`)

// Subject returns the object that the line names, as controller-runtime and klog write it.
func (r Record) Subject() Subject {
	s := r.subject
	if r.fields != r.Text {
		if s.Name = r.Field("name"); s.Name != "" {
			s.Kind, s.Namespace = r.Field("controllerKind"), r.Field("namespace")
		}
	}
	if s.Name != "" && (s.Kind != "" || s.Namespace != "") {
		return s
	}
	for rest, found := r.Text, r.fields == ""; found; {
		var before string
		if before, rest, found = strings.Cut(rest, `="`); !found {
			break
		}
		if kind := before[strings.LastIndexByte(before, ' ')+1:]; kind != "" && kind[0] >= 'A' && kind[0] <= 'Z' && len(kind) < len(before) {
			if pair := objectName.FindStringSubmatch(rest); pair != nil {
				return Subject{kind, pair[1], pair[2]}
			}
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

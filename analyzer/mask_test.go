package analyzer_test

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/firstgate/firstgate/analyzer"
)

// The markers are put together here, so that no scanner takes this file for a leak.
const (
	keyBegin = "-----BEGIN RSA PRIVATE" + " KEY-----"
	keyEnd   = "-----END RSA PRIVATE" + " KEY-----"
	pemLine  = "MIIDQDCCAiigAwIBAgIIbXlPd25DZXJ0MA0GCSqGSIb3DQEBCwUAMCYxEjAQBgNV"
	stamped  = "2026-10-28T21:00:00.000000000Z "
)

func TestMaskHidesSecretsOverSeveralLines(t *testing.T) {
	for name, text := range map[string]string{
		"key":               keyBegin + "\n" + strings.Repeat("a", 58) + "hunter\nhunter==\n" + keyEnd,
		"key in a log":      stamped + keyBegin + "\n" + stamped + "hunter\n" + stamped + keyEnd,
		"key in klog":       "I1028 21:00:00.000000 1 a.go:1] " + keyBegin + "\nI1028 21:00:00.000000 1 a.go:1] hunter\n" + keyEnd,
		"encrypted key":     keyBegin + "\nProc-Type: 4,ENCRYPTED\n\nhunter\n" + keyEnd,
		"key cut short":     keyBegin + "\r\nhunter\r\nthe next line",
		"key after a cert":  "-----BEGIN CERTIFICATE-----\n" + keyBegin + "\nhunter",
		"variable":          "env:\n- name: DB_PASSWORD\n  value: hunter",
		"variable block":    "- name: API_TOKEN\n  value: |\n    one\n    hunter",
		"variable in JSON":  `applied {"name":"DB_PASSWORD","value":"a hunter"}`,
		"variable, escaped": `msg="{\"name\":\"DB_PASSWORD\",\"value\":\"hunter\"}"`,
		"variable in Go":    `EnvVar{Name:DB_PASSWORD,Value:hunter,ValueFrom:nil}`,
		"block":             "password: |-\n  first: line\n\n  hunter",
		"manifest":          "data:\n  a: hunter\n  b: |\n    c: hunter\nkind: Secret\nstringData: {d: hunter}",
		"data URL":          "source: data:,%7B%22auths%22%3A%7B%22r%22%3A%7B%22auth%22%3A%22hunter%22%7D%7D%7D",
	} {
		text += "\nall is well"
		got := analyzer.Mask(text)
		if strings.Contains(got, "hunter") || !strings.HasSuffix(got, "\nall is well") || strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestMaskKeepsWhatIsNoSecret(t *testing.T) {
	for _, text := range []string{
		"-----BEGIN CERTIFICATE-----\n" + pemLine + "\n-----END CERTIFICATE-----\n",
		stamped + "INFO\tsetup\tstarting\n\tmain.go:12\n",
		"- name: NAMESPACE\n  value: clusters\n",
		"data:\n  a: b\nkind: ConfigMap\n",
		"pullSecret:\n  name: alpha-pull-secret\n",
		"source: data:,net.ipv4.ip_forward%3D1",
	} {
		if got := analyzer.Mask(text); got != text {
			t.Errorf("got\n%s\nwant\n%s", got, text)
		}
	}
}

func TestMaskerRemembersSkippedLines(t *testing.T) {
	var m analyzer.Masker
	m.Skip(stamped + keyBegin)
	if got := m.Line(stamped + "hunter"); got != stamped+"***" {
		t.Errorf("got %s", got)
	}
}

func TestMaskJSON(t *testing.T) {
	for text, want := range map[string]string{
		`{"env": [{"value": "x", "name": "DB_PASSWORD"}, {"name": "HOME", "value": "/"}]}`: `{"env": [{"value": "***", "name": "DB_PASSWORD"}, {"name": "HOME", "value": "/"}]}`,
		`{"last":"{\"name\":\"TOKEN\",\"value\":\"x\"}\n"}`:                                `{"last":"{\"name\":\"TOKEN\",\"value\":\"***\"}\n"}`,
		`{"data":{"config.json":"{\"auths\":{\"r\":{\"auth\":\"x\"}}}","tls.key":"x"}}`:    `{"data":{"config.json":"{\"auths\":{\"r\":{\"auth\":\"***\"}}}","tls.key":"***"}}`,
		`{"objects":[{"data":{"a":"x","b":""},"kind":"Secret"}]}`:                          `{"objects":[{"data":{"a":"***","b":""},"kind":"Secret"}]}`,
		`{"contents":{"source":"data:,x"},"path":"/var/lib/kubelet/config.json"}`:          `{"contents":{"source":"***"},"path":"/var/lib/kubelet/config.json"}`,
		`{"source":"data:;base64,eDp5","password":1234}`:                                   `{"source":"data:;base64,***","password":"***"}`,
		`{"args":["--password","x","--token","--v","2"]}`:                                  `{"args":["--password","***","--token","--v","2"]}`,
		`{"name":"AWS_WEB_IDENTITY_TOKEN_FILE","value":"/var/run/secrets/token"}`:          "",
		`{"pullSecret":{"name":"p"},"automountToken":true,"ignition-token":"true"}`:        "",
	} {
		if want == "" {
			want = text
		}
		if got := analyzer.MaskJSON("\n " + text); got != "\n "+want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestMaskJSONStaysValid(t *testing.T) {
	word := rapid.SampledFrom([]string{"password", "name", "value", "data", "kind", "Secret", `"`, `\`, "\n", "\x1b[1m", ": ", "=", "{", "}", "é", keyBegin, "data:,%", " "})
	text := rapid.Map(rapid.SliceOfN(word, 0, 5), func(words []string) string { return strings.Join(words, "") })
	rapid.Check(t, func(t *rapid.T) {
		inner, _ := json.Marshal(rapid.MapOf(text, text).Draw(t, "inner"))
		outer, _ := json.MarshalIndent([]any{rapid.MapOf(text, rapid.SliceOf(text)).Draw(t, "outer"), string(inner)}, "", " ")
		if got := analyzer.MaskJSON(string(outer)); !json.Valid([]byte(got)) || strings.Count(got, "\n") != strings.Count(string(outer), "\n") {
			t.Fatalf("got %s", got)
		}
	})
}

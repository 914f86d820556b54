package render

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// browser drives a headless Chromium over its DevTools pipe, which needs no port.
type browser struct {
	t       *testing.T
	in      *os.File
	out     *bufio.Reader
	calls   int
	session string
	// events are those since the page was opened.
	events []gjson.Result
}

type params map[string]any

func newBrowser(t *testing.T) *browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil || testing.Short() || runtime.GOOS == "windows" {
		t.Skip("needs chromium on PATH, and no -short")
	}
	profile, err := os.MkdirTemp("", "chromium") //nolint:usetesting // its helpers may still write there, which would fail t.TempDir
	check(t, err)
	cmd := exec.Command(path, "--headless", "--remote-debugging-pipe", "--user-data-dir="+profile, "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--window-size=1280,900")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox") // it does not start as root otherwise
	}
	theirIn, in, err := os.Pipe()
	check(t, err)
	out, theirOut, err := os.Pipe()
	check(t, err)
	cmd.ExtraFiles = []*os.File{theirIn, theirOut}
	check(t, cmd.Start())
	check(t, theirIn.Close())
	check(t, theirOut.Close())
	check(t, out.SetReadDeadline(time.Now().Add(5*time.Minute)))
	t.Cleanup(func() {
		_, _, _, _, _ = cmd.Process.Kill(), cmd.Wait(), in.Close(), out.Close(), os.RemoveAll(profile)
	})
	b := &browser{t: t, in: in, out: bufio.NewReader(out)}
	target := b.call("Target.createTarget", params{"url": "about:blank"}).Get("targetId").Str
	b.session = b.call("Target.attachToTarget", params{"targetId": target, "flatten": true}).Get("sessionId").Str
	for _, domain := range []string{"Page", "Runtime", "Network", "Log"} {
		b.call(domain+".enable", params{})
	}
	b.call("Emulation.setFocusEmulationEnabled", params{"enabled": true})
	return b
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (b *browser) next() gjson.Result {
	message, err := b.out.ReadString(0)
	check(b.t, err)
	result := gjson.Parse(message[:len(message)-1])
	if result.Get("method").Exists() {
		b.events = append(b.events, result)
	}
	return result
}

func (b *browser) call(method string, with params) gjson.Result {
	b.t.Helper()
	b.calls++
	request := params{"id": b.calls, "method": method, "params": with}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	data, err := json.Marshal(request)
	check(b.t, err)
	_, err = b.in.Write(append(data, 0))
	check(b.t, err)
	for {
		if reply := b.next(); reply.Get("id").Int() == int64(b.calls) {
			if fault := reply.Get("error").Raw + reply.Get("result.exceptionDetails").Raw; fault != "" {
				b.t.Fatalf("%s %v: %s", method, with, fault)
			}
			return reply.Get("result")
		}
	}
}

// open loads a page from a file, as from a mail's attachment.
func (b *browser) open(page string) {
	path := filepath.Join(b.t.TempDir(), "report.html")
	check(b.t, os.WriteFile(path, []byte(page), 0o644))
	b.events = nil
	b.call("Page.navigate", params{"url": "file://" + path})
	for b.count("Page.loadEventFired") == 0 {
		b.next()
	}
}

func (b *browser) count(method string) int {
	return countOf(b.events, func(event gjson.Result) bool { return event.Get("method").Str == method })
}

// eval knows $ for the first match of a selector, and shown for the number of matches that can be seen.
func (b *browser) eval(expression string) gjson.Result {
	b.t.Helper()
	const scope = `(($, shown) => %s)((s) => document.querySelector(s), (s) => [...document.querySelectorAll(s)].filter((n) => n.checkVisibility()).length)`
	return b.call("Runtime.evaluate", params{"expression": fmt.Sprintf(scope, expression), "returnByValue": true, "awaitPromise": true}).Get("result.value")
}

func (b *browser) want(expression, want string) {
	b.t.Helper()
	if got := b.eval(expression).String(); got != want {
		b.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

func (b *browser) click(selector string) {
	b.t.Helper()
	box := b.eval(fmt.Sprintf(`($(%[1]q).scrollIntoView({block: "center"}), $(%[1]q).getBoundingClientRect().toJSON())`, selector))
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", params{"type": kind, "button": "left", "clickCount": 1, "x": box.Get("x").Num + 12, "y": box.Get("y").Num + 8})
	}
	b.eval(`new Promise((done) => requestAnimationFrame(() => setTimeout(done)))`) // a toggle is told a task later
}

func (b *browser) press(keys ...string) {
	for _, key := range keys {
		event := params{"type": "keyDown", "key": key, "windowsVirtualKeyCode": map[string]int{"Tab": 9, "Enter": 13, "Escape": 27}[key]}
		if len(key) == 1 {
			event["text"] = key
		} else if key == "Enter" {
			event["text"] = "\r"
		}
		b.call("Input.dispatchKeyEvent", event)
		b.call("Input.dispatchKeyEvent", params{"type": "keyUp", "key": key})
	}
}

// quiet checks that the page asked for nothing but itself, broke no policy, and ran nothing that it should not.
func (b *browser) quiet() {
	b.t.Helper()
	b.eval("0")
	for _, event := range b.events {
		switch url := event.Get("params.request.url").Str; event.Get("method").Str {
		case "Network.requestWillBeSent":
			if filepath.Base(url) != "report.html" && url != "data:," {
				b.t.Errorf("the page asks for %s", url)
			}
		case "Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening":
			b.t.Error(event.Raw)
		}
	}
}

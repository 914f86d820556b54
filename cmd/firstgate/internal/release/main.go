// Command release builds the archives of a release, and their checksums. `make dist` runs it at the top of the repository.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec" //nolint:depguard // a build tool, and no part of the product
	"path/filepath"
	"slices"
	"strings"
	"time"
)

func main() {
	log.SetFlags(0)
	var r release
	flag.StringVar(&r.version, "version", "devel", "the version to stamp in")
	flag.StringVar(&r.out, "out", "dist", "the folder to write to")
	epoch := flag.Int64("time", 0, "the time of every file, in seconds since 1970")
	platforms := flag.String("platforms", "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64", "what to build for")
	flag.Parse()
	r.time = time.Unix(*epoch, 0).UTC()
	if err := r.write(strings.Fields(*platforms)); err != nil {
		log.Fatal("release: ", err)
	}
}

type release struct {
	version, out string
	// time stands in for the clock, so that one commit always gives the same bytes.
	time    time.Time
	scratch string
}

func (r release) write(platforms []string) (err error) {
	if r.scratch, err = os.MkdirTemp("", "firstgate-release"); err != nil {
		return err
	}
	defer os.RemoveAll(r.scratch) //nolint:errcheck // the result does not depend on it
	if err := os.MkdirAll(r.out, 0o755); err != nil {
		return err
	}
	shared, err := r.documents()
	if err != nil {
		return err
	}
	var sums strings.Builder
	for _, platform := range platforms {
		name, data, err := r.archive(platform, shared)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join(r.out, name), data, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), name)
		fmt.Println(filepath.Join(r.out, name))
	}
	return os.WriteFile(filepath.Join(r.out, "checksums.txt"), []byte(sums.String()), 0o644)
}

func (r release) archive(platform string, shared []entry) (name string, data []byte, err error) {
	system, arch, _ := strings.Cut(platform, "/")
	binary := filepath.Join(r.scratch, system+arch)
	if _, err := run([]string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + arch}, "go", r.build(binary)...); err != nil {
		return "", nil, err
	}
	program, err := os.ReadFile(binary)
	if err != nil {
		return "", nil, err
	}
	top := fmt.Sprintf("firstgate_%s_%s_%s", strings.TrimPrefix(r.version, "v"), system, arch)
	if system == "windows" {
		data, err = zipOf(top, r.time, slices.Concat([]entry{{name: "firstgate.exe", data: program, executable: true}}, shared))
		return top + ".zip", data, err
	}
	data, err = tarOf(top, r.time, slices.Concat([]entry{
		{name: "firstgate", data: program, executable: true},
		{name: "kubectl-firstgate", link: "firstgate"},
		// kubectl and oc ask a program of this name to complete a plugin's arguments.
		{name: "kubectl_complete-firstgate", data: []byte("#!/bin/sh\nexec kubectl-firstgate __complete \"$@\"\n"), executable: true},
	}, shared))
	return top + ".tar.gz", data, err
}

func (r release) build(binary string, flags ...string) []string {
	return slices.Concat([]string{"build", "-trimpath", "-ldflags", "-s -w -X main.version=" + r.version, "-o", binary}, flags, []string{"./cmd/firstgate"})
}

// documents are what every archive holds beside the program.
func (r release) documents() (entries []entry, err error) {
	tool, pages := filepath.Join(r.scratch, "firstgate.exe"), filepath.Join(r.scratch, "man")
	if _, err := run(nil, "go", r.build(tool, "-tags", "manual")...); err != nil {
		return nil, err
	}
	for _, file := range [][2]string{{"bash", "firstgate.bash"}, {"zsh", "_firstgate"}, {"fish", "firstgate.fish"}, {"powershell", "firstgate.ps1"}} {
		script, err := run(nil, tool, "completion", file[0])
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry{name: "completions/" + file[1], data: script})
	}
	if err := os.Mkdir(pages, 0o755); err != nil {
		return nil, err
	}
	if _, err := run([]string{"TZ=UTC", fmt.Sprint("SOURCE_DATE_EPOCH=", r.time.Unix())}, tool, "manual", pages); err != nil {
		return nil, err
	}
	for _, from := range []struct{ folder, pattern string }{{"", "LICENSE"}, {"", "README*"}, {"docs/", "docs/*.*"}, {"man/", pages + "/*"}} {
		files, _ := filepath.Glob(from.pattern) // the patterns are valid
		for _, file := range files {
			data, err := os.ReadFile(file)
			if err != nil {
				return nil, err
			}
			entries = append(entries, entry{name: from.folder + filepath.Base(file), data: data})
		}
	}
	notices, err := licences()
	return append(entries, entry{name: "THIRD_PARTY_LICENSES", data: notices}), err
}

// licences gathers those of the modules that are linked in, which ask to travel with a binary.
func licences() ([]byte, error) {
	const format = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}`
	listed, err := run([]string{"GOOS=windows"}, "go", "list", "-deps", "-f", format, "./cmd/firstgate") // Windows needs the most
	if err != nil {
		return nil, err
	}
	var text []byte
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(listed)))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		files, _ := filepath.Glob(filepath.Join(dir, "[LN][IO][CT][EI]*")) // LICENSE and NOTICE
		for _, file := range files {
			if data, err := os.ReadFile(file); err == nil && module != "" {
				text = fmt.Appendf(text, "==== %s (%s)\n\n%s\n", module, filepath.Base(file), data)
			}
		}
	}
	return text, nil
}

func run(env []string, program string, args ...string) ([]byte, error) {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmd, err)
	}
	return out, nil
}

package render

import (
	"fmt"
	"strings"
	"time"

	"github.com/firstgate/firstgate/analyzer"
)

// age gives a duration in its two largest units.
func age(d time.Duration) string {
	const day = 24 * time.Hour
	two := func(large time.Duration, largeUnit string, small time.Duration, smallUnit string) string {
		text := fmt.Sprintf("%d%s", d/large, largeUnit)
		if rest := d % large / small; rest > 0 && d < 10*large {
			text += fmt.Sprintf("%d%s", rest, smallUnit)
		}
		return text
	}
	switch {
	case d < 0:
		return "-" + age(-(d + 1).Round(time.Second))
	case d < time.Minute:
		return fmt.Sprintf("%ds", d/time.Second)
	case d < time.Hour:
		return two(time.Minute, "m", time.Second, "s")
	case d < day:
		return two(time.Hour, "h", time.Minute, "m")
	}
	return two(day, "d", time.Hour, "h")
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func qualifiedName(c *analyzer.Cluster) string {
	return strings.TrimPrefix(c.Namespace+"/"+c.Name, "/")
}

func location(input, file string) string {
	if input != "" && !strings.HasSuffix("/"+input, "/"+file) {
		return input + ": " + file
	}
	return file
}

// verdictLine is "FAILING at P3 (foundation components)".
func verdictLine(c *analyzer.Cluster) string {
	line := strings.ToUpper(string(c.Verdict))
	for _, stage := range c.Stages {
		if stage.ID == c.FirstUnmet {
			line += " at " + stage.ID
			if stage.Title != "" {
				line += " (" + stage.Title + ")"
			}
		}
	}
	return line
}

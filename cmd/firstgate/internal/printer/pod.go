package printer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/firstgate/firstgate/bundle"
)

// PodSummary is the READY, STATUS and RESTARTS that `oc` shows for a pod.
type PodSummary struct {
	Ready, Containers int
	Status            string
	restarts          restarts
}

type restarts struct {
	count int64
	last  time.Time
}

func (r *restarts) add(container bundle.Field) {
	r.count += container.Get("restartCount").Int()
	if ended := container.Get("lastState.terminated.finishedAt").Time(); ended.After(r.last) {
		r.last = ended
	}
}

// SummarizePod reads a pod's status.
func SummarizePod(pod *bundle.Object) PodSummary {
	phase := pod.Get("status.phase").String()
	s := PodSummary{Containers: len(pod.Get("spec.containers").Items()), Status: cmp.Or(pod.Get("status.reason").String(), phase)}
	if reason := pod.Condition("PodScheduled").Reason; reason == "SchedulingGated" {
		s.Status = reason
	}
	if done, sidecars := s.readInit(pod); done || pod.Condition("Initialized").True() {
		s.restarts = sidecars
		s.readContainers(pod)
	}
	switch {
	case pod.Deleted().IsZero():
	case pod.Get("status.reason").String() == "NodeLost":
		s.Status = "Unknown"
	case phase != "Succeeded" && phase != "Failed":
		s.Status = "Terminating"
	}
	return s
}

// readInit stops at the first init container that holds the pod up. Those that always restart count as containers.
func (s *PodSummary) readInit(pod *bundle.Object) (done bool, ofSidecars restarts) {
	sidecars := each(pod.Get(`spec.initContainers.#(restartPolicy=="Always")#.name`), bundle.Field.String)
	s.Containers += len(sidecars)
	for i, container := range pod.Get("status.initContainerStatuses").Items() {
		sidecar := slices.Contains(sidecars, container.Get("name").String())
		if s.restarts.add(container); sidecar {
			ofSidecars.add(container)
		}
		ended, waiting := container.Get("state.terminated"), container.Get("state.waiting.reason").String()
		switch {
		case ended.Exists() && ended.Get("exitCode").Int() == 0:
			continue
		case sidecar && container.Get("started").Bool():
			if container.Get("ready").Bool() {
				s.Ready++
			}
			continue
		case ended.Exists():
			s.Status = "Init:" + ending(ended)
		case waiting != "" && waiting != "PodInitializing":
			s.Status = "Init:" + waiting
		default:
			s.Status = fmt.Sprintf("Init:%d/%d", i, len(pod.Get("spec.initContainers").Items()))
		}
		return false, ofSidecars
	}
	return true, ofSidecars
}

// readContainers lets the first container that is not running speak for the pod.
func (s *PodSummary) readContainers(pod *bundle.Object) {
	var first, firstFailure string
	running := false
	for _, container := range pod.Get("status.containerStatuses").Items() {
		s.restarts.add(container)
		switch ended, waiting := container.Get("state.terminated"), container.Get("state.waiting.reason").String(); {
		case waiting != "":
			first = cmp.Or(first, waiting)
		case ended.Exists():
			if first = cmp.Or(first, ending(ended)); ended.Get("exitCode").Int() != 0 {
				firstFailure = cmp.Or(firstFailure, ending(ended))
			}
		case container.Get("ready").Bool() && container.Get("state.running").Exists():
			running = true
			s.Ready++
		}
	}
	switch s.Status = cmp.Or(first, s.Status); {
	case s.Status != "Completed":
	case running && pod.Condition("Ready").True():
		s.Status = "Running"
	case firstFailure != "":
		s.Status = firstFailure
	case running:
		s.Status = "NotReady"
	}
}

func ending(terminated bundle.Field) string {
	if reason := terminated.Get("reason").String(); reason != "" {
		return reason
	}
	if signal := terminated.Get("signal").Int(); signal != 0 {
		return fmt.Sprint("Signal:", signal)
	}
	return fmt.Sprint("ExitCode:", terminated.Get("exitCode").Int())
}

func podColumns() []column {
	summaries := map[*row]PodSummary{}
	summary := func(r *row) PodSummary {
		if _, done := summaries[r]; !done {
			summaries[r] = SummarizePod(r.Object)
		}
		return summaries[r]
	}
	return []column{
		col("READY", func(r *row) string { return fmt.Sprintf("%d/%d", summary(r).Ready, summary(r).Containers) }),
		col("STATUS", func(r *row) string { return summary(r).Status }),
		col("RESTARTS", func(r *row) string {
			restarts := summary(r).restarts
			if restarts.count == 0 || restarts.last.IsZero() {
				return strconv.FormatInt(restarts.count, 10)
			}
			return fmt.Sprintf("%d (%s ago)", restarts.count, Age(restarts.last, r.now))
		}),
		age(), wide(field("IP", "status.podIP", none)), wide(field("NODE", "spec.nodeName", none)),
		wide(field("NOMINATED NODE", "status.nominatedNodeName", none)), wide(col("READINESS GATES", readinessGates)),
	}
}

func readinessGates(r *row) string {
	gates, open := r.Get("spec.readinessGates").Items(), 0
	if len(gates) == 0 {
		return none
	}
	for _, gate := range gates {
		if r.Condition(gate.Get("conditionType").String()).True() {
			open++
		}
	}
	return fmt.Sprintf("%d/%d", open, len(gates))
}

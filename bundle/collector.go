package bundle

// Layout names the collector that wrote the object's file, as far as its path tells: "inspect" (also
// must-gather and the objects of a HyperShift dump), "troubleshoot", "cluster-info", "cluster-api-e2e",
// "clusterctl-move" or "insights". It is empty for a loose file.
func (o *Object) Layout() string {
	if o == nil {
		return ""
	}
	return o.file.place.Layout
}

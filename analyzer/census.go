package analyzer

// HasSubjects reports whether a pack that ran before, or this one, has added a subject.
func (c *Context) HasSubjects() bool { return len(c.subjects) > 0 }

package decode

import "github.com/tidwall/gjson"

// Identity is what places an object, and all that is read of most.
type Identity struct {
	Type
	Self            Name
	ResourceVersion string
	// About and AboutKind are what an event is about.
	About     Name
	AboutKind string
}

// Name names an object.
type Name struct{ Namespace, Name, UID string }

// field returns where a value of an object's first two levels belongs, or nil.
func (id *Identity) field(parent, key string) *string {
	name := &id.Self
	switch {
	case parent == "" && key == "apiVersion":
		return &id.APIVersion
	case parent == "" && key == "kind":
		return &id.Kind
	case !identifies(parent):
		return nil
	case parent == "metadata" && key == "resourceVersion":
		return &id.ResourceVersion
	case parent != "metadata" && key == "kind":
		return &id.AboutKind
	case parent != "metadata":
		name = &id.About
	}
	switch key {
	case "namespace":
		return &name.Namespace
	case "name":
		return &name.Name
	case "uid":
		return &name.UID
	}
	return nil
}

func identifies(key string) bool {
	return key == "metadata" || key == "involvedObject" || key == "regarding"
}

// outline selects the fields of an Identity.
func outline(parent, key string) bool {
	return parent == "" && identifies(key) || new(Identity).field(parent, key) != nil
}

func identityOf(json string) (id Identity) {
	var read func(parent string, object gjson.Result)
	read = func(parent string, object gjson.Result) {
		object.ForEach(func(key, value gjson.Result) bool {
			if field := id.field(parent, key.Str); field != nil {
				*field = textOf(value)
			} else if parent == "" && identifies(key.Str) && value.IsObject() {
				read(key.Str, value)
			}
			return true
		})
	}
	read("", gjson.Parse(json))
	return id
}

// textOf gives a name as it is spelt, also where that looks like a number.
func textOf(value gjson.Result) string {
	if value.Type == gjson.Number || value.IsBool() {
		return value.Raw
	}
	return value.Str
}

package kube

import "strings"

// Image is the name of an image in its parts. Tag and Digest are empty where the name has none.
type Image struct {
	Repository, Tag, Digest string
}

// ParseImage splits a name and changes nothing in it. The usual libraries add a default registry and
// refuse odd names, while these parts go into labels and stored hashes as the user wrote them.
func ParseImage(name string) Image {
	var image Image
	image.Repository, image.Digest, _ = strings.Cut(name, "@")
	// A colon before the last slash belongs to the registry's port.
	if colon := strings.LastIndex(image.Repository, ":"); colon > strings.LastIndex(image.Repository, "/") {
		image.Repository, image.Tag = image.Repository[:colon], image.Repository[colon+1:]
	}
	return image
}

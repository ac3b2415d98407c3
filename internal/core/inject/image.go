package inject

import (
	"fmt"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
)

// image returns the agent image to run. Another operator stores its defaults in the resource and
// records them in annotations: such an image follows our default, unless a barrier holds it.
func (l *language) image(inst *v1alpha1.Instrumentation, s Settings) (image string, held bool) {
	image, current := l.section(&inst.Spec).Image, l.defaultImage(s.Build.Images)
	stored := image == inst.Annotations[prefix+"default-auto-instrumentation-"+string(l.name)+"-image"]
	switch {
	case image == "":
		return current, false
	case !stored:
		return image, false
	case l.crossesBarrier(image, current):
		return image, true
	}
	return current, false
}

func (l *language) crossesBarrier(from, to string) bool {
	old, next := parseImage(from), parseImage(to)
	if l.barrier == "" || old.repository != next.repository || old.tag == next.tag {
		return false
	}
	before, after, barrier := release(old.tag), release(next.tag), semver.MustParse(l.barrier)
	if before == nil || after == nil {
		return next.tag == l.barrier
	}
	return before.LessThan(barrier) && !after.LessThan(barrier)
}

// release reads a tag as a version, or returns nil. A suffix is the image's revision, not a pre-release.
func release(tag string) *semver.Version {
	version, err := semver.NewVersion(tag)
	if err != nil {
		return nil
	}
	return semver.New(version.Major(), version.Minor(), version.Patch(), "", "")
}

// BlockedUpgrades says, for each language whose stored default image is held back, what to do.
func BlockedUpgrades(inst *v1alpha1.Instrumentation, s Settings) map[string]string {
	blocked := map[string]string{}
	for _, l := range languages {
		if message := l.blockedUpgrade(inst, s); message != "" {
			blocked[string(l.name)] = message
		}
	}
	return blocked
}

func (l *language) blockedUpgrade(inst *v1alpha1.Instrumentation, s Settings) string {
	if l.barrier == "" || s.Disabled[string(l.name)] {
		return ""
	}
	image, held := l.image(inst, s)
	if !held {
		return ""
	}
	return fmt.Sprintf("%s stays, because release %s changed the HTTP semantic conventions: remove spec.%s.image to move to %s",
		image, l.barrier, l.field, l.defaultImage(s.Build.Images))
}

type imageName struct {
	repository, tag, digest string
}

func parseImage(image string) imageName {
	var name imageName
	name.repository, name.digest, _ = strings.Cut(image, "@")
	if i := strings.LastIndex(name.repository, ":"); i > strings.LastIndex(name.repository, "/") {
		name.repository, name.tag = name.repository[:i], name.repository[i+1:]
	}
	return name
}

// version returns tag@digest, or whichever the name has.
func (n imageName) version() string {
	return strings.Trim(n.tag+"@"+n.digest, "@")
}

// RuntimeMountsImages reports whether a container runtime, named as in a node's status, can mount
// a folder of an image as a volume.
func RuntimeMountsImages(runtimeVersion string) bool {
	name, tag, _ := strings.Cut(runtimeVersion, "://")
	lowest, known := map[string]string{"containerd": "2.2.0", "cri-o": "1.33.0"}[name]
	version := release(tag)
	return known && version != nil && !version.LessThan(semver.MustParse(lowest))
}

package inject

import (
	"cmp"
	"path"

	corev1 "k8s.io/api/core/v1"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/internal/core/images"
)

var apache = language{
	name: ApacheHTTPD, field: "apacheHttpd", resourcesField: "resourceRequirements",
	containersKey: prefix + "apache-httpd-container-names",
	container:     attachPrefix + "apache",
	cpu:           "1m", memory: "128Mi",
	defaultImage: func(s images.Set) string { return s.ApacheHTTPD },
	section: func(s *v1alpha1.InstrumentationSpec) section {
		sec := runtimeSection(s.ApacheHTTPD.Runtime)
		sec.Attrs, sec.ServerVersion = s.ApacheHTTPD.Attrs, cmp.Or(s.ApacheHTTPD.Version, "2.4")
		sec.ServerConfig = path.Clean(cmp.Or(s.ApacheHTTPD.ConfigPath, "/usr/local/apache2/conf"))
		return sec
	},
	exporter: serverExporter,
	inject:   injectApache,
}

// apacheLibraries are loaded before the module, in this order.
var apacheLibraries = []string{
	"common", "resources", "trace", "otlp_recordable", "exporter_ostream_span", "exporter_otlp_grpc", "webserver_sdk",
}

func injectApache(j *job) {
	sec := j.Source.section
	var preamble string
	for _, library := range apacheLibraries {
		preamble += "LoadFile " + moduleFolder + "/sdk_lib/lib/libopentelemetry_" + library + ".so\n"
	}
	module := "libmod_apache_otel.so"
	if sec.ServerVersion == "2.2" {
		module = "libmod_apache_otel22.so"
	}
	j.injectServer(server{
		name: "apache", folder: sec.ServerConfig, parameter: sec.ServerConfig,
		cloneCommand: []string{"cp", "-r", sec.ServerConfig + "/.", clonedFolder},
		configVar:    "OTEL_APACHE_AGENT_CONF", instanceVar: "APACHE_SERVICE_INSTANCE_ID",
		preamble:        preamble + "LoadModule otel_apache_module " + moduleFolder + "/WebServerModule/Apache/" + module + "\n",
		directivePrefix: "ApacheModule",
		configVolume:    func(name string) corev1.Volume { return emptyDir(name, sec.sizeLimit()) },
		moduleVolume:    sec.scratchVolume,
	})
}

package inject

import (
	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/internal/core/images"
)

var nodeJS = language{
	name: NodeJS, field: "nodejs", resourcesField: "resourceRequirements",
	containersKey: prefix + "nodejs-container-names",
	cpu:           "50m", memory: "128Mi", mountable: true,
	defaultImage: func(s images.Set) string { return s.NodeJS },
	section:      func(s *v1alpha1.InstrumentationSpec) section { return runtimeSection(s.NodeJS) },
	inject: func(j *job) {
		j.injectFiles(agentFiles{folder: "/autoinstrumentation", env: runtimeEnv{vars: []runtimeVar{
			appended("NODE_OPTIONS", " --require "+mountPath(NodeJS)+"/autoinstrumentation.js"),
			byDefault("OTEL_METRICS_EXPORTER", "otlp"),
		}}})
	},
}

# $1 is the folder at which the server will see $conf.
directives "$OTEL_APACHE_AGENT_CONF" "$APACHE_SERVICE_INSTANCE_ID" '' >"$conf/opentemetry_agent.conf"
# The file is replaced, not edited: it may be another user's, or a link into a ConfigMap's data.
main=$(sed '/^Include .*\/opentemetry_agent\.conf$/d' "$conf/httpd.conf")
printf '%s\n\nInclude %s/opentemetry_agent.conf\n' "$main" "$1" >"$conf/httpd.conf.new"
mv -f "$conf/httpd.conf.new" "$conf/httpd.conf"

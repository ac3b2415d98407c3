# $1 is the name of the main config file.
version=$(cat "$conf/version.txt")
folder=$(cat "$conf/folder.txt")
module=$agent/WebServerModule/Nginx/$version/ngx_http_opentelemetry_module.so
if [ ! -f "$module" ]; then
  # nginx would not start with a module that is not there.
  message="The agent image has no module for nginx $version, so nginx runs without it. Use a version that the image has."
  echo "$message" >&2
  if [ -w /dev/termination-log ]; then echo "$message" >/dev/termination-log; fi
  exit 0
fi

file=opentelemetry_agent.conf
main=$(sed -e '/^env OTEL_RESOURCE_ATTRIBUTES;$/d' -e '/^load_module .*ngx_http_opentelemetry_module\.so;$/d' \
  -e "s/ include $file;//" "$conf/$1")
space='[[:space:]]'
opens="^\($space*http$space*{\)"
includes=$(printf '%s\n' "$main" | sed -n "\|^[^#]*include$space*[\"']\{0,1\}\($folder/\)\{0,1\}conf\.d/\*|p")
if [ -z "$includes" ] && [ -n "$(printf '%s\n' "$main" | sed -n "/$opens/p")" ]; then
  main=$(printf '%s\n' "$main" | sed "s/$opens/\1 include $file;/")
else
  file=conf.d/$file
fi
directives "$OTEL_NGINX_AGENT_CONF" "$OTEL_NGINX_SERVICE_INSTANCE_ID" ';' >"$conf/$file"
# The file is replaced, not edited: it may be another user's, or a link into a ConfigMap's data.
printf 'env OTEL_RESOURCE_ATTRIBUTES;\nload_module %s;\n%s\n' "$module" "$main" >"$conf/$1.new"
mv -f "$conf/$1.new" "$conf/$1"

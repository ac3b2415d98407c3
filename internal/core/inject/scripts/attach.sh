# Starts both attach scripts. It may use only sh, cp, sed, cat and mv, which is all that a custom
# image must have. Users' text arrives in variables and is never run.
set -eu
agent=/opt/opentelemetry-webserver/agent
conf=/opt/opentelemetry-webserver/source-conf
newline='
'
# The server runs as another user, who must be able to write the module's log.
umask 0
cp -Rf /opt/opentelemetry/. "$agent"
logging=$agent/conf/opentelemetry_sdk_log4cxx.xml
sed "s|__agent_log_dir__|$agent/logs|g" "$logging.template" >"$logging.new"
mv -f "$logging.new" "$logging"

# directives TEXT POD END prints the module's config, with the values that only the kubelet knew.
# END closes a directive.
directives() {
  text=$(printf '%s' "$1" | sed "s|^\([A-Za-z]*ServiceInstanceId\) <<SID-PLACEHOLDER>>|\1 $2|")
  for name in ${OTELKEEPER_DIRECTIVES-}; do
    case $name in *[!A-Za-z0-9_]*) exit 1 ;; esac
    eval "value=\${OTELKEEPER_DIRECTIVE_$name-}"
    value=${value%"$newline"}
    case $value in
    '') continue ;;
    *"$newline"* | *'${'*)
      echo "The value for $name has a line break or \${ and is left out." >&2
      continue
      ;;
    esac
    value=$(printf '%s\n' "$value" | sed 's/[\\"]/\\&/g')
    text=$(printf '%s\n' "$text" | sed "/^$name /d")$newline"$name \"$value\"$3"
  done
  printf '%s\n' "$text"
}

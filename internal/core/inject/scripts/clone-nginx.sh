# Runs in the application's image. $1 is the folder of nginx's config.
set -eu
conf=/opt/opentelemetry-webserver/source-conf
cp -Rf "$1/." "$conf"
# The attach container may run as another user.
mkdir -p "$conf/conf.d"
chmod a+rwx "$conf/conf.d"
printf '%s\n' "$1" >"$conf/folder.txt"
# Such as "nginx version: nginx/1.22.0 (Ubuntu)".
version=$(nginx -v 2>&1)
version=${version##*/}
printf '%s\n' "${version%% *}" >"$conf/version.txt"

# shellcheck shell=bash
# Each language defines publish_and_consume PACKAGE FOLDER PROGRAM. It publishes PACKAGE to a feed
# in FOLDER, builds a new project from that feed, and leaves what it built as PROGRAM.

publish_and_consume() {
  local proxy=$2/proxy/example.org/torch/@v
  grep -F "// Authors: Example & Co." "$1/go.mod"
  mkdir -p "$proxy" "$2/zip/example.org" "$2/app"
  cp -R "$1" "$2/zip/example.org/torch@v1.2.3"
  cp "$1/go.mod" "$proxy/v1.2.3.mod"
  echo v1.2.3 >"$proxy/list"
  echo '{"Version": "v1.2.3"}' >"$proxy/v1.2.3.info"
  (cd "$2/zip" && find example.org -type f | zip -q "$proxy/v1.2.3.zip" -@)
  # Unpacking a module checks the proxy's limits on its names and sizes.
  export GOPROXY=file://$2/proxy GOSUMDB=off GOMODCACHE=$2/modules GOCACHE=$2/cache
  cd "$2/app" || return
  cp "$SOURCES/main.go" .
  go mod init app
  go get example.org/torch@v1.2.3
  go vet example.org/torch/...
  go mod vendor
  go build -o "$3" .
}

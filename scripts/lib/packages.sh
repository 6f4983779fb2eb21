# shellcheck shell=bash
# Ways to put a package under $CACHE/tools. Each prints the folder that holds it.

# once NAME COMMAND... calls COMMAND FOLDER to fill tools/NAME, unless that was done before.
# An interrupted installation lacks its mark and starts again from nothing.
once() {
  local name=$1 folder=$CACHE/tools/$1
  shift
  [[ -e $folder/.installed ]] || locked "$name" fill "$folder" "$@" >&2
  echo "$folder"
}

fill() {
  local folder=$1
  shift
  [[ ! -e $folder/.installed ]] || return 0
  say "Installing ${folder##*/} in $CACHE/tools"
  rm -rf "$folder"
  mkdir -p "$CACHE/tools"
  "$@" "$folder"
  touch "$folder/.installed"
}

# check_sha256 FILE EXPECTED fails unless that is the file's checksum.
check_sha256() {
  local actual
  if have sha256sum; then actual=$(sha256sum <"$1"); else actual=$(shasum -a 256 <"$1"); fi
  [[ ${actual%% *} == "$2" ]] || die "the downloaded ${1##*/} has SHA-256 ${actual%% *}, not $2"
}

# conda_package NAME VERSION [OTHER=VERSION]... installs a package from conda-forge.
conda_package() {
  local name=$1 version=$2
  shift 2
  once "$name-$version" locked conda conda_create "$name=$version" "$@"
}

conda_create() {
  local micromamba
  micromamba=$(micromamba_program)
  "$micromamba" create --yes --quiet --root-prefix "$CACHE/downloads/conda" \
    --override-channels --channel conda-forge --prefix "${*: -1}" "${@:1:$#-1}"
}

# maven_jar NAME ARTIFACT SHA256 installs one jar, without its dependencies.
maven_jar() { once "$1" maven_copy "$2" "$3"; }

maven_copy() {
  maven_dependency copy -Dartifact="$1" -DoutputDirectory="$3"
  check_sha256 "$3"/*.jar "$2"
}

# maven_jars NAME installs exactly the jars that pins/NAME.txt lists as GROUP:ARTIFACT:VERSION[:CLASSIFIER], anew when
# the file changes.
maven_jars() {
  local list=$REPO/scripts/pins/$1.txt checksum
  checksum=$(cksum <"$list")
  once "$1-${checksum%% *}" maven_copy_list "$list"
}

maven_copy_list() {
  local group artifact version classifier
  mkdir -p "$2"
  {
    echo '<project><modelVersion>4.0.0</modelVersion><groupId>headwater</groupId><artifactId>jars</artifactId>'
    echo '<version>1</version><packaging>pom</packaging><dependencies>'
    grep -v '^#' "$1" | while IFS=: read -r group artifact version classifier; do
      echo "<dependency><groupId>$group</groupId><artifactId>$artifact</artifactId><version>$version</version>"
      echo "<classifier>$classifier</classifier>"
      echo '<exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions></dependency>'
    done
    echo '</dependencies></project>'
  } >"$2/pom.xml"
  maven_dependency copy-dependencies --file "$2/pom.xml" -DoutputDirectory="$2"
}

# maven_dependency GOAL ARGUMENT... runs a goal of Maven's dependency plugin.
maven_dependency() {
  maven "${@:2}" "org.apache.maven.plugins:maven-dependency-plugin:$MAVEN_DEPENDENCY_PLUGIN_VERSION:$1"
}

# maven ARGUMENT... runs Maven, which keeps its downloads in the cache.
maven() {
  local maven=(mvn) prefix
  if ! mvn --version &>/dev/null; then
    prefix=$(conda_package maven "$MAVEN_VERSION" "openjdk=$JAVA_VERSION")
    maven=(env JAVA_HOME="$prefix/lib/jvm" "$prefix/bin/mvn")
  fi
  "${maven[@]}" --batch-mode --quiet --strict-checksums -Dmaven.repo.local="$CACHE/downloads/maven" "$@"
}

# python_environment NAME installs pins/NAME.txt in a virtual environment, anew when the file changes.
python_environment() {
  local requirements=$REPO/scripts/pins/$1.txt checksum
  checksum=$(cksum <"$requirements")
  once "$1-${checksum%% *}" venv_create "$requirements"
}

venv_create() {
  local python=python3
  if ! python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    python=$(conda_package python "$PYTHON_VERSION")/bin/python3
  fi
  "$python" -m venv "$2"
  "$2/bin/python" -m pip install --quiet --disable-pip-version-check --requirement "$1"
}

# shellcheck shell=sh disable=SC2154 # "cached" sets $out
# Packages of other Debian suites and architectures, through an apt state of our own, so that the
# machine's is untouched. Needs lib.sh.

debian_mirror() {
	# shellcheck disable=SC2016 # apt expands it
	apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Identifier: Packages' |
		grep -v security | grep -m 1 '/debian/*$' ||
		die "apt's sources name no Debian mirror; set DEBIAN_MIRROR to one"
}

# download_lists SUITE
download_lists() {
	case $1 in
	bullseye) architectures=armhf ;;
	bookworm) architectures=arm64 ;;
	*) architectures=amd64,arm64,armhf,riscv64 ;;
	esac
	mirror=${DEBIAN_MIRROR:-$(debian_mirror)}
	keyring=/usr/share/keyrings/debian-archive-keyring.gpg
	echo "deb [arch=$architectures signed-by=$keyring] $mirror $1 main" >"$out/sources.list"
	[ "$1" != trixie ] || echo "deb-src [signed-by=$keyring] $mirror $1 main" >>"$out/sources.list"
	mkdir -p "$out/lists/partial" "$out/cache/archives/partial" "$out/empty"
	: >"$out/status"
	apt_in "$out" apt-get update --error-on=any
	apt_in "$out" apt-cache gencaches
}

# apt_in STATE apt-get|apt-cache ARGUMENT...
apt_in() (
	state=$1 tool=$2
	shift 2
	"$tool" -q -o Dir::State::Lists="$state/lists" -o Dir::State::status="$state/status" \
		-o Dir::State::extended_states="$state/extended_states" \
		-o Dir::Cache="$state/cache" -o Dir::Cache::pkgcache=pkgcache.bin \
		-o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts="$state/empty" \
		-o Dir::Etc::PreferencesParts="$state/empty" -o APT::Default-Release= \
		-o APT::Architectures=amd64,arm64,armhf,riscv64 -o APT::Sandbox::User="$(id -un)" \
		-o Acquire::Languages=none -o Acquire::Retries=3 -o Debug::NoLocking=true "$@"
)

# suite_apt SUITE apt-get|apt-cache ARGUMENT...
# Debian drops superseded packages, so the lists are fetched anew each day.
suite_apt() (
	today=$(date -u +%Y%m%d)
	state=$(cached "apt/$1-$today" download_lists "$1")
	find "$CACHE/apt" -mindepth 1 -maxdepth 1 -mtime +1 -exec rm -rf {} +
	shift
	apt_in "$state" "$@"
)

# unpack_package SUITE PACKAGE FOLDER [TAR-ARGUMENT...]
unpack_package() (
	suite_apt "$1" apt-get download "$2"
	mkdir -p "$3"
	into=$3
	shift 3
	nice dpkg-deb --fsys-tarfile ./*.deb | tar -x -C "$into" "$@"
	rm ./*.deb
)

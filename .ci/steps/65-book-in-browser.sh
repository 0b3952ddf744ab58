# shellcheck shell=bash
source .ci/lib.sh

need_chromium
need_firefox
have pdftotext || apt_install poppler-utils
need_node_modules
build_book
npm test

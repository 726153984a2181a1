# shellcheck shell=bash
# `./dev package`.

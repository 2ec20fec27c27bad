#!/bin/sh
# shellcheck disable=SC2046 # the flags are meant to be split
cc c_host.c $(pkg-config --cflags --libs director) -o c_host
c++ -std=c++17 cpp_host.cpp $(pkg-config --cflags --libs director) -o cpp_host
cc live_host.c $(pkg-config --cflags --libs director-live) -o live_host

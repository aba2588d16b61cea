cmake_minimum_required(VERSION 3.13)
project(jobs C)
add_library(jobs jobs.c pop.c clamp.c drain.c)

cmake_minimum_required(VERSION 3.16)
project(hri_msgs)
include(../stand_in.cmake)

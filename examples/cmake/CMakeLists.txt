# Builds the tutorials against an unpacked release:
#     cmake -S . -B build -DCMAKE_PREFIX_PATH=RELEASE && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(aether_examples C CXX)

find_package(aether_avatar 0.2 REQUIRED)

add_executable(first_avatar ../first_avatar.c)
target_link_libraries(first_avatar PRIVATE aether::avatar $<$<NOT:$<BOOL:${WIN32}>>:m>)

add_executable(quick_start ../quick_start.cpp)
target_compile_features(quick_start PRIVATE cxx_std_17)
target_link_libraries(quick_start PRIVATE aether::avatar_static)

// What the link tests need of the operating system. posix/ and windows/ each have it.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

/// Runs a test in a process of its own, which ends as a program does.
void isolated(const std::function<void()>& test);

/// Null unsets it.
void set_variable(const char* name, const char* value);

/// The name of the runtime's file in CUDA 11, 12 or 13.
std::string runtime_file(int major);

void* open_module(const std::string& path_without_suffix);
void close_module(void* module);

/// Null unless the process holds a library of that name.
void* loaded_library(const std::string& file_name);
void* symbol_in(void* library, const char* name);

/// Whether dlerror or GetLastError has an error pending for the program. This clears it.
bool take_linker_error();

/// Returns the end of at least 4096 bytes of memory; any access past it crashes. It is never freed.
char* end_of_guarded_page();

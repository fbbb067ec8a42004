#pragma once

/// Calls this module's own copy of softcu, and prints the answer as one line.
extern "C" void take_step(const char* step, const char* argument);

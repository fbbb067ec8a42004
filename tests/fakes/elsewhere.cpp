// What unloadable.cpp imports. Windows cannot link a DLL without it, so it lies where none looks.
extern "C" int nowhere_to_be_found() { return 0; }

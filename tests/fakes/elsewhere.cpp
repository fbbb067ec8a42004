// Defines what unloadable.cpp imports. Windows cannot link a DLL with an undefined import, so this
// library exists, but in a folder that is never searched.
extern "C" int nowhere_to_be_found() { return 0; }

/** @file
 * Finds and loads the components of CUDA, from C. A component is a library such as "nvrtc", a
 * program such as "ptxas", or another file of a CUDA installation. Every function may be called
 * from any thread.
 *
 * The strings that these functions return belong to softcu, and stay valid for the life of the
 * process. Do not free them. Initialise each struct as `{0}`, since later releases may add fields.
 */
#ifndef SOFTCU_SOFTCU_H
#define SOFTCU_SOFTCU_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C. */
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The conditions that a component must meet. A struct of zeros sets none. */
typedef struct softcu_query {
  /** Accept only this CUDA major version, such as 12. With 0, softcu chooses. */
  int cuda_major;
  /** The minimum version of the component itself, such as "9.10". NULL accepts any version. */
  const char* min_version;
  /** If nonzero, look for the folder of the component's headers instead of its file. */
  int headers;
} softcu_query;

/** The copy of a component that softcu has chosen. */
typedef struct softcu_component {
  /** The component's name, in softcu's own spelling. */
  const char* name;
  /** The absolute path of the file, or of the folder of headers. */
  const char* path;
  /** The version, as exactly as the installed files give it, or "" if they do not. */
  const char* version;
  /** The CUDA major version. It is 0 if that is unknown, and for the driver's libraries. */
  int cuda_major;
  /** Where it was found, such as "wheel nvidia-cuda-nvrtc-cu12" or "CUDA_HOME". */
  const char* source;
  /** Warnings about this choice, one on each line, or "" if there are none. */
  const char* warnings;
  /** The handle from `dlopen` or `LoadLibrary`. Only softcu_load() sets it. */
  void* handle;
} softcu_component;

/** Settings for all later searches in the process. Pass them to softcu_configure(). */
typedef struct softcu_config {
  /** Absolute paths of folders to search before those in `SOFTCU_PATH`. */
  const char* const* paths;
  /** The number of entries in `paths`. */
  size_t path_count;
  /** Use this CUDA major version, whatever `SOFTCU_CUDA_MAJOR` says. 0 sets none. */
  int cuda_major;
} softcu_config;

/** Chooses a copy of a component, without loading it.
 * @param name The component, such as "nvrtc", "driver" or "ptxas".
 * @param query The conditions that it must meet, or NULL for none.
 * @param result Receives the choice, and is zeroed on failure. It may be NULL.
 * @return NULL on success. Otherwise a message that gives the cause, and a fix if one is known. */
const char* softcu_find(const char* name, const softcu_query* query, softcu_component* result);

/** Chooses a library as softcu_find() does, and loads it after the libraries that it depends on.
 * The library stays loaded for the life of the process.
 * @param name The library, such as "nvrtc" or "cublas".
 * @param query The conditions that it must meet, or NULL for none.
 * @param result Receives the choice and its handle, and is zeroed on failure. It may be NULL.
 * @return NULL on success. Otherwise a message that gives the cause, and a fix if one is known. */
const char* softcu_load(const char* name, const softcu_query* query, softcu_component* result);

/** Replaces the configuration of every copy of softcu in the process. Libraries that are already
 * loaded stay loaded.
 * @param config The new settings, which are copied. NULL restores the defaults.
 * @return NULL on success. If a path is not absolute or the CUDA major version is invalid, the
 *     result is the error's message, and nothing has changed. */
const char* softcu_configure(const softcu_config* config);

/** Looks up a symbol in a library, as `dlsym` does.
 * @param library A result of softcu_load().
 * @param exact_name The name as the library exports it, such as "cuMemAlloc_v2".
 * @return The symbol's address, or NULL if the library lacks it or was not loaded. */
void* softcu_symbol(const softcu_component* library, const char* exact_name);

/** Returns 1 if softcu_find() would succeed with this name and query, and otherwise 0.
 *
 * Use this function to poll for a component. The others keep one copy of each distinct string that
 * they return until the process ends, and this one keeps none. */
int softcu_available(const char* name, const softcu_query* query);

/** Returns the text that `softcu explain` prints: every candidate for the component, and why it was
 * chosen or rejected. The arguments are those of softcu_find(). */
const char* softcu_explain(const char* name, const softcu_query* query);

/** Returns the message of softcu's latest failure on any thread of the process, or "" if there has
 * been none. A relinked program can call this to learn why a CUDA call found no library. */
const char* softcu_last_error(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif

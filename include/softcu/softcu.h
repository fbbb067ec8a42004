/* The C form of softcu.hpp, which says what each function does.
 *
 * Strings that these functions return belong to softcu, and stay valid for the life of the process.
 * Each distinct text is kept once. To poll for a component, use softcu_available, which keeps none.
 * Start each struct as {0}, since later releases may add fields. */
#ifndef SOFTCU_SOFTCU_H
#define SOFTCU_SOFTCU_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C. */
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct softcu_query {
  int cuda_major;
  const char* min_version;
  int headers;
} softcu_query;

typedef struct softcu_component {
  const char* name;
  const char* path;
  const char* version;
  int cuda_major;
  const char* source;
  const char* warnings; /* One a line */
  void* handle;         /* Set by softcu_load */
} softcu_component;

typedef struct softcu_config {
  const char* const* paths;
  size_t path_count;
  int cuda_major;
} softcu_config;

/* These three give NULL on success, else the error's message. `query` and `result` may be NULL. */
const char* softcu_find(const char* name, const softcu_query* query, softcu_component* result);
const char* softcu_load(const char* name, const softcu_query* query, softcu_component* result);
const char* softcu_configure(const softcu_config* config);

void* softcu_symbol(const softcu_component* library, const char* exact_name);
int softcu_available(const char* name, const softcu_query* query);
const char* softcu_explain(const char* name, const softcu_query* query);
const char* softcu_last_error(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif

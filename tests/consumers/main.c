/* Steers the search to the folder that it is given, and prints what it and its library get. */
#include <cuda_runtime_api.h>
#include <softcu/softcu.h>
#include <stdio.h>
#include <string.h>

int library_runtime_version(void);

int main(int argc, const char** argv) {
  softcu_config config = {0};
  softcu_component runtime = {0};
  const char* error = NULL;
  int version = -1;
  config.paths = argv + 1;
  config.path_count = (size_t)argc - 1;
  error = softcu_configure(&config);
  printf("%d ", library_runtime_version());
  cudaRuntimeGetVersion(&version);
  if (error == NULL) error = softcu_load("cudart", NULL, &runtime);
  printf("%d %s\n", version, error != NULL ? error : runtime.path);

  if (softcu_available("cudart", NULL) != (error == NULL)) return 1;
  if ((softcu_symbol(&runtime, "cudaFree") != NULL) != (error == NULL)) return 2;
  error = softcu_find(NULL, NULL, NULL);
  if (error == NULL || strcmp(error, softcu_last_error()) != 0) return 3;
  return strstr(softcu_explain("nvrtc", NULL), "nvrtc: ") != NULL ? 0 : 4;
}

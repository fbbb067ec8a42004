__device__ int bias = 40;

__device__ int biased(int value) { return value + bias; }

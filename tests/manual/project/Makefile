app: app.cu
	nvcc -arch=sm_80 -o app app.cu -lnvrtc

// Runs the kernels in this folder on their inputs, and compares a few results with their right values.
//
//   cc -o case host.c -lOpenCL -lm && ./case [PLATFORM [DEVICE]]
//
// It exits with 1 if a result is wrong, and with 2 if the driver refuses a call.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ARGUMENT(index, type, value) \
  require(clSetKernelArg(kernel, index, sizeof(type), &(type){value}), "clSetKernelArg")

enum Number { UCHAR, USHORT, HALF, FLOAT };

cl_device_id device;
cl_context context;
cl_command_queue queue;
cl_kernel kernel;
cl_int error;
int wrong;

void require(cl_int status, const char* what) {
  if (status == CL_SUCCESS) return;
  printf("%s failed with %d\n", what, status);
  exit(2);
}

char* read_file(const char* name) {
  FILE* file = fopen(name, "rb");
  require(file == NULL || fseek(file, 0, SEEK_END) != 0, name);
  const size_t size = ftell(file);
  char* bytes = calloc(size + 1, 1);
  rewind(file);
  require(fread(bytes, 1, size, file) != size, name);
  fclose(file);
  return bytes;
}

// Without a file, the buffer is filled with NaN.
cl_mem buffer(size_t size, const char* file) {
  char* bytes = file != NULL ? read_file(file) : memset(malloc(size), 0xFF, size);
  cl_mem memory = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, bytes, &error);
  require(error, "clCreateBuffer");
  free(bytes);
  return memory;
}

cl_mem image(cl_channel_order order, cl_channel_type type, size_t width, size_t height) {
  const cl_image_desc shape = {
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height};
  cl_mem memory = clCreateImage(context, 0, &(cl_image_format){order, type}, &shape, NULL, &error);
  require(error, "clCreateImage");
  return memory;
}

cl_kernel build(const char* file, const char* name, const char* options) {
  const char* source = read_file(file);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
  require(clBuildProgram(program, 1, &device, options, NULL, NULL), "clBuildProgram");
  cl_kernel built = clCreateKernel(program, name, &error);
  require(error, "clCreateKernel");
  return built;
}

void launch(const size_t* offset, const size_t* items, const size_t* group) {
  require(clEnqueueNDRangeKernel(queue, kernel, 3, offset, items, group, 0, NULL, NULL),
          "clEnqueueNDRangeKernel");
}

double from_half(cl_ushort bits) {
  const int exponent = bits >> 10 & 31;
  const double size =
      exponent == 31 ? NAN : ldexp((bits & 1023) + (exponent > 0) * 1024, (exponent > 0 ? exponent : 1) - 25);
  return bits >> 15 ? -size : size;
}

void expect(cl_mem memory, enum Number type, size_t index, double right, double tolerance) {
  const size_t size = type == UCHAR ? 1 : type == FLOAT ? 4 : 2;
  union {
    cl_uchar byte;
    cl_ushort word;
    cl_float real;
  } found;
  require(clEnqueueReadBuffer(queue, memory, CL_TRUE, index * size, size, &found, 0, NULL, NULL),
          "clEnqueueReadBuffer");
  const double actual = type == UCHAR    ? found.byte
                        : type == USHORT ? found.word
                        : type == HALF   ? from_half(found.word)
                                         : found.real;
  if (fabs(actual - right) <= tolerance) return;
  printf("Number %zu is %.9g, but should be within %.3g of %.9g\n", index, actual, tolerance, right);
  wrong = 1;
}

int main(int argc, char** argv) {
  cl_platform_id platforms[16];
  cl_device_id devices[64];
  cl_uint count = 0;
  const cl_uint platform = argc > 1 ? atoi(argv[1]) : 0;
  const cl_uint chosen = argc > 2 ? atoi(argv[2]) : 0;
  require(clGetPlatformIDs(16, platforms, &count) || platform >= count, "Finding the platform");
  require(clGetDeviceIDs(platforms[platform], CL_DEVICE_TYPE_ALL, 64, devices, &count) || chosen >= count,
          "Finding the device");
  device = devices[chosen];
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  require(error, "clCreateContext");
  queue = clCreateCommandQueue(context, device, 0, &error);
  require(error, "clCreateCommandQueue");

  /* THE CASE */

  puts(wrong ? "Wrong" : "Right");
  return wrong;
}

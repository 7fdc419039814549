// What a reproducer of a sharing check is cut from. It is never compiled into clscope, whose own routes the
// checks use. Libraries are opened at run time, so that it links with OpenCL alone. As in api/harness.h,
// definitions stand apart. reproducer_linux.c or reproducer_windows.c comes before it.

// A buffer or a texture. It stays bound to its target.
typedef struct {
  GLenum target, internal_format, channels, type;
  size_t size[3];
  size_t bytes;
  GLuint name;
  cl_context_properties properties[7];
} Shared;

// `pixels` are an offset if an unpack buffer is bound.
static void define_contents(Test* t, const Shared* s, const void* pixels) {
  if (s->target == GL_ARRAY_BUFFER) {
    GL(glBufferData)(s->target, s->bytes, pixels, GL_DYNAMIC_DRAW);
  } else if (s->target == GL_TEXTURE_2D) {
    GL(glTexImage2D)
    (s->target, 0, s->internal_format, s->size[0], s->size[1], 0, s->channels, s->type, pixels);
  } else {
    GL(glTexImage3D)
    (s->target, 0, s->internal_format, s->size[0], s->size[1], s->size[2], 0, s->channels, s->type, pixels);
  }
}

// A kernel writes the bytes to the buffer.
static void write_with_kernel(Test* t, cl_mem buffer, void* bytes, size_t size) {
  cl_kernel kernel = new_kernel(t, SOURCE(kernel void test(global uchar * to, global const uchar* from) {
                                  to[get_global_id(0)] = from[get_global_id(0)];
                                }));
  set_buffer(t, kernel, 0, buffer);
  set_buffer(t, kernel, 1, new_buffer(t, size, bytes));
  OK(clEnqueueNDRangeKernel(t->queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL));
}

static void copy_route(Test* t, Shared* s, void* bytes) {
  cl_mem buffer = new_buffer(t, s->bytes, NULL);
  write_with_kernel(t, buffer, bytes, s->bytes);
  define_contents(t, s, read_buffer(t, buffer, s->bytes));
}

static void share_route(Test* t, Shared* s, void* bytes) {
  s->properties[4] = CL_CONTEXT_PLATFORM;
  s->properties[5] = (cl_context_properties)device_number(t, CL_DEVICE_PLATFORM);
  t->context = MAKE(CONTEXT, clCreateContext(s->properties, 1, &t->device, NULL, NULL, &t->error));
  t->queue = new_queue(t, 0);
  GL(glFinish)();
  int is_buffer = s->target == GL_ARRAY_BUFFER;
  cl_mem shared =
      is_buffer ? MAKE(MEMORY_OBJECT, clCreateFromGLBuffer(t->context, CL_MEM_READ_WRITE, s->name, &t->error))
                : MAKE(MEMORY_OBJECT, clCreateFromGLTexture(t->context, CL_MEM_WRITE_ONLY, s->target, 0,
                                                            s->name, &t->error));
  cl_mem buffer = is_buffer ? shared : new_buffer(t, s->bytes, NULL);
  OK(clEnqueueAcquireGLObjects(t->queue, 1, &shared, 0, NULL, NULL));
  write_with_kernel(t, buffer, bytes, s->bytes);
  if (!is_buffer)
    OK(clEnqueueCopyBufferToImage(t->queue, buffer, shared, 0, (size_t[3]){0}, s->size, 0, NULL, NULL));
  OK(clEnqueueReleaseGLObjects(t->queue, 1, &shared, 0, NULL, NULL));
  OK(clFinish(t->queue));
}

// Allocates memory on the GPU that OpenGL uses, exports it for both APIs, and returns its size.
static size_t export_memory(Test* t, size_t bytes, intptr_t handles[2], GLint* is_dedicated) {
  VkInstance instance;
  VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
  if (VK(vkCreateInstance)(
          &(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application},
          NULL, &instance))
    test_skip(t, "Vulkan");
  VkPhysicalDevice cards[64], card = NULL;
  uint32_t count = 64;
  GLubyte uuid[16] = {0};
  VK(vkEnumeratePhysicalDevices)(instance, &count, cards);
  GL(glGetUnsignedBytei_vEXT)(GL_DEVICE_UUID_EXT, 0, uuid);
  for (uint32_t i = 0; i < count; i++) {
    VkPhysicalDeviceIDProperties identity = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VK(vkGetPhysicalDeviceProperties2)
    (cards[i], &(VkPhysicalDeviceProperties2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &identity});
    if (memcmp(identity.deviceUUID, uuid, 16) == 0) card = cards[i];
  }
  VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                   .pQueuePriorities = (float[]){0}};
  VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queue, .enabledExtensionCount = 1,
                             .ppEnabledExtensionNames = (const char*[]){VULKAN_EXTENSION}};
  VkDevice device;
  if (!card || VK(vkCreateDevice)(card, &info, NULL, &device))
    test_skip(t, "a Vulkan device that exports memory");
  VkExternalMemoryBufferCreateInfo external = {VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, NULL,
                                               VULKAN_HANDLE_TYPE};
  VkBufferCreateInfo buffer_info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, &external, .size = bytes,
                                    .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  VkBuffer buffer;
  if (VK(vkCreateBuffer)(device, &buffer_info, NULL, &buffer)) test_skip(t, "an exportable buffer");
  VkBufferMemoryRequirementsInfo2 question = {VK_STRUCTURE_TYPE_BUFFER_MEMORY_REQUIREMENTS_INFO_2, NULL,
                                              buffer};
  VkMemoryDedicatedRequirements dedication = {VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS};
  VkMemoryRequirements2 needs = {VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2, &dedication};
  VK(vkGetBufferMemoryRequirements2)(device, &question, &needs);
  *is_dedicated = dedication.requiresDedicatedAllocation ? GL_TRUE : GL_FALSE;
  VkPhysicalDeviceMemoryProperties kinds;
  VK(vkGetPhysicalDeviceMemoryProperties)(card, &kinds);
  uint32_t kind = 0;
  while (!(kinds.memoryTypes[kind].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) ||
         !(needs.memoryRequirements.memoryTypeBits >> kind & 1)) {
    if (++kind == kinds.memoryTypeCount) test_skip(t, "exportable memory on the GPU");
  }
  VkMemoryDedicatedAllocateInfo dedicated = {VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                             .buffer = buffer};
  VkExportMemoryAllocateInfo exported = {VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                         *is_dedicated ? &dedicated : NULL, VULKAN_HANDLE_TYPE};
  VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &exported,
                                     needs.memoryRequirements.size, kind};
  VkDeviceMemory memory;
  if (VK(vkAllocateMemory)(device, &allocation, NULL, &memory)) test_skip(t, "exportable memory");
  if (*is_dedicated) VK(vkBindBufferMemory)(device, buffer, memory, 0);
  export_handles(t, device, memory, handles);
  return allocation.allocationSize;
}

static cl_int hand_over(Test* t, const char* name, cl_mem buffer) {
  typedef cl_int (*HandOver)(cl_command_queue, cl_uint, const cl_mem*, cl_uint, const cl_event*, cl_event*);
  HandOver call = (HandOver)clGetExtensionFunctionAddressForPlatform(
      (cl_platform_id)device_number(t, CL_DEVICE_PLATFORM), name);
  if (!call) test_skip(t, name);
  return call(t->queue, 1, &buffer, 0, NULL, NULL);
}

static void external_route(Test* t, Shared* s, void* bytes) {
  intptr_t handles[2];
  GLint is_dedicated;
  size_t size = export_memory(t, s->bytes, handles, &is_dedicated);
  GLuint memory, imported;
  GL(glCreateMemoryObjectsEXT)(1, &memory);
  GL(glMemoryObjectParameterivEXT)(memory, GL_DEDICATED_MEMORY_OBJECT_EXT, &is_dedicated);
  import_into_opengl(t, memory, size, handles[0]);
  GL(glGenBuffers)(1, &imported);
  GL(glBindBuffer)(GL_PIXEL_UNPACK_BUFFER, imported);
  GL(glBufferStorageMemEXT)(GL_PIXEL_UNPACK_BUFFER, s->bytes, memory, 0);
  GL(glFinish)();
  typedef cl_mem (*Import)(cl_context, const cl_ulong*, cl_mem_flags, size_t, void*, cl_int*);
  Import import = (Import)function_of(t, OPENCL_LOADER, "clCreateBufferWithProperties");
  const cl_ulong device_list = 0x2051;
  const cl_ulong properties[] = {OPENCL_HANDLE_TYPE, handles[1], device_list, (cl_ulong)t->device, 0, 0};
  cl_mem buffer =
      MAKE(MEMORY_OBJECT, import(t->context, properties, CL_MEM_READ_WRITE, size, NULL, &t->error));
  OK(hand_over(t, "clEnqueueAcquireExternalMemObjectsKHR", buffer));
  write_with_kernel(t, buffer, bytes, s->bytes);
  OK(hand_over(t, "clEnqueueReleaseExternalMemObjectsKHR", buffer));
  OK(clFinish(t->queue));
  if (s->target == GL_ARRAY_BUFFER) {
    GL(glCopyBufferSubData)(GL_PIXEL_UNPACK_BUFFER, s->target, 0, 0, s->bytes);
  } else {
    define_contents(t, s, NULL);
  }
  GL(glBindBuffer)(GL_PIXEL_UNPACK_BUFFER, 0);
}

static void send_to_opengl(Test* t, void (*open_context)(Test*, cl_context_properties*),
                           void (*route)(Test*, Shared*, void*), Shared s) {
  open_context(t, s.properties);
  GL(glPixelStorei)(GL_PACK_ALIGNMENT, 1);
  GL(glPixelStorei)(GL_UNPACK_ALIGNMENT, 1);
  if (s.target == GL_ARRAY_BUFFER) {
    GL(glGenBuffers)(1, &s.name);
    GL(glBindBuffer)(s.target, s.name);
  } else {
    GL(glGenTextures)(1, &s.name);
    GL(glBindTexture)(s.target, s.name);
    GL(glTexParameteri)(s.target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  }
  define_contents(t, &s, NULL);
  for (int frame = 0; frame < 2; frame++) {
    cl_uchar* sent = random_bytes(t, s.bytes);
    cl_uchar* shown = new_memory(t, s.bytes);
    // With these bits in every second byte, halves and floats are all normal numbers.
    for (size_t i = 1; i < s.bytes; i += 2) sent[i] = (sent[i] & 0x9F) | 0x20;
    route(t, &s, sent);
    if (s.target == GL_ARRAY_BUFFER) {
      GL(glGetBufferSubData)(s.target, 0, s.bytes, shown);
    } else {
      GL(glGetTexImage)(s.target, 0, s.channels, s.type, shown);
    }
    expect_bytes(t, "the byte in OpenGL", shown, sent, s.bytes);
  }
}

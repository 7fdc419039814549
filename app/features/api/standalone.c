// The harness of a reproducer, which stands in for clscope. As in harness.h, definitions stand apart. CHECK,
// VARIANT and SEED are defined before it.

static int wrong_results;

void test_compare(Test* t, const char* what, long long index, long long expected, long long actual) {
  if (actual == expected || ++wrong_results > 8) return;
  if (index >= 0) fprintf(stderr, "At %lld, ", index);
  fprintf(stderr, "%s is %lld, and must be %lld\n", what, actual, expected);
}

void test_compare_text(Test* t, const char* what, const char* expected, const char* actual) {
  if (strcmp(actual, expected) == 0) return;
  wrong_results++;
  fprintf(stderr, "%s is \"%s\", and must be \"%s\"\n", what, actual, expected);
}

void test_refused(Test* t, const char* call, cl_int error, const char* log) {
  fprintf(stderr, "%s failed with %d\n%s\n", call, error, log);
  exit(1);
}

void test_skip(Test* t, const char* lacking) {
  fprintf(stderr, "Skipped: the device lacks %s\n", lacking);
  exit(wrong_results > 0);
}

void test_keep(Test* t, ObjectKind kind, void* object) {}

static const char* const captured_file = "printed.tmp";
static size_t captured_before;
static void remove_captured_file(void) {
  fclose(stdout);
  remove(captured_file);
}
// This runs before main, because on Windows a driver keeps the standard output that it was loaded with.
__attribute__((constructor)) static void redirect_output(void) {
  if (!freopen(captured_file, "w", stdout) || atexit(remove_captured_file)) exit(2);
}

static const char* all_captured(void) {
  static char text[1 << 20];
  fflush(NULL);
  FILE* file = fopen(captured_file, "r");
  if (!file) exit(2);
  text[fread(text, 1, sizeof text - 1, file)] = '\0';
  fclose(file);
  return text;
}

void test_begin_capture(Test* t) { captured_before = strlen(all_captured()); }

const char* test_end_capture(Test* t) { return all_captured() + captured_before; }

// It runs on the first device of the first platform, or on those that two arguments give by number.
int main(int count, char** arguments) {
  cl_uint platform = count > 1 ? atoi(arguments[1]) : 0, device = count > 2 ? atoi(arguments[2]) : 0,
          found = 0;
  cl_platform_id platforms[16];
  cl_device_id devices[16];
  if (clGetPlatformIDs(16, platforms, &found) || platform >= found ||
      clGetDeviceIDs(platforms[platform], CL_DEVICE_TYPE_ALL, 16, devices, &found) || device >= found) {
    fprintf(stderr, "There is no such OpenCL device\n");
    return 2;
  }
  Test test = {.device = devices[device], .variant = VARIANT, .random = SEED}, *t = &test;
  t->context = MAKE(CONTEXT, clCreateContext(NULL, 1, &t->device, NULL, NULL, &t->error));
  t->queue = new_queue(t, 0);
  CHECK(t);
  OK(clFinish(t->queue));
  fprintf(stderr, "%d wrong results on %s\n", wrong_results, device_text(t, CL_DEVICE_NAME));
  return wrong_results > 0;
}

#include "cases.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static void free_strings(atb_string_list strings) {
  for (int64_t i = 0; i < strings.count; i++)
    atb_memory_free(strings.items[i]);
  atb_memory_free(strings.items);
}

static void safetensors(void) {
  atb_string_list names, keys, texts;
  atb_tensor_list tensors;
  OK(atb_read_safetensors(&names, &tensors, fixture("good.safetensors")));
  OK(atb_read_safetensors_metadata(&keys, &texts, fixture("good.safetensors")));
  OK(atb_write_safetensors(scratch("written.safetensors"), names, tensors, keys, texts));
  FAILS(atb_write_safetensors(scratch("none/x"), names, tensors, keys, texts), RUNTIME, "none/x");
  free_strings(names);
  free_strings(keys);
  free_strings(texts);
  atb_memory_free(tensors.items);

  glob_t bad;
  REQUIRE(glob(fixture("bad/*"), 0, NULL, &bad) == 0 && bad.gl_pathc > 10);
  for (size_t i = 0; i < bad.gl_pathc; i++)
    FAILS(atb_read_safetensors(NULL, NULL, bad.gl_pathv[i]), RUNTIME, bad.gl_pathv[i]);
  globfree(&bad);
}

static atb_error *save(const char *path, atb_tensor tensor) {
  atb_string_list none = {0}, names = ATB_ITEMS(char *, "x");
  return atb_write_safetensors(path, names, ATB_TENSOR_LIST(tensor), none, none);
}

static atb_tensor read_one(const char *path, int64_t index) {
  atb_tensor_list tensors;
  OK(atb_read_safetensors(NULL, &tensors, path));
  atb_tensor tensor = index < tensors.count ? tensors.items[index] : 0;
  atb_memory_free(tensors.items);
  return tensor;
}

static void unusual_tensors(void) {
  atb_tensor t;
  OK(atb_private_efficientzerotensor(&t, ATB_INT_LIST(2), NULL));
  OK(save(scratch("one"), t));
  PRINTS(read_one(scratch("one"), 0), "tensor([0., 0.])");
  PRINTS(read_one(fixture("e8m0.safetensors"), 0),
         "tensor([0.5000, 1.0000], dtype=float8_e8m0fnu)");
  for (int i = 0; i < 3; i++) {
    OK(save(scratch("one"), read_one(fixture("narrow.safetensors"), i)));
    HAS_SHAPE(read_one(scratch("one"), 0), 2);
  }
  OK(atb_read_safetensors_metadata(NULL, NULL, fixture("six.safetensors")));
  FAILS(atb_read_safetensors(NULL, NULL, fixture("six.safetensors")), RUNTIME, "F6_E2M3, which");
}

static void saving_over(void) {
  struct stat status;
  char link[4096], name[256] = {0};
  snprintf(link, sizeof link, "%s", scratch("link"));
  unlink(link);
  unlink(scratch("linked"));
  REQUIRE(symlink("linked", link) == 0);
  OK(save(link, FLOATS(1)));
  REQUIRE(chmod(scratch("linked"), 0600) == 0);
  OK(save(link, FLOATS(2)));
  REQUIRE(lstat(link, &status) == 0 && S_ISLNK(status.st_mode));
  REQUIRE(stat(link, &status) == 0 && (status.st_mode & 0777) == 0600);
  PRINTS(read_one(scratch("linked"), 0), "tensor([2.])");
  OK(save(scratch(memset(name, 'n', 255)), FLOATS(3)));

  unlink(scratch("pipe"));
  REQUIRE(mkfifo(scratch("pipe"), 0600) == 0);
  int reader = open(scratch("pipe"), O_RDONLY | O_NONBLOCK);
  OK(save(scratch("pipe"), FLOATS(4)));
  REQUIRE(read(reader, name, sizeof name) > 8 && close(reader) == 0);
}

// Each file's name is a phrase that its error must have, after the path.
static void other_kinds(void) {
  glob_t kinds;
  REQUIRE(glob(fixture("kinds/*"), 0, NULL, &kinds) == 0 && kinds.gl_pathc == 12);
  for (size_t i = 0; i < kinds.gl_pathc; i++) {
    const char *path = kinds.gl_pathv[i];
    atb_error *errors[] = {atb_read_safetensors(NULL, NULL, path),
                           atb_load_script_module(NULL, path, NULL),
                           atb_load_exported_model(NULL, path, NULL), atb_load_library(path)};
    for (int j = 0; j < 4; j++) {
      REQUIRE(errors[j] && strstr(errors[j]->message, path) == errors[j]->message &&
              strstr(errors[j]->message + strlen(path), strrchr(path, '/') + 1));
      atb_error_free(errors[j]);
    }
  }
  globfree(&kinds);
  FAILS(atb_read_safetensors(NULL, NULL, fixture("nested.pt")), RUNTIME, "load_script_module");
  FAILS(atb_load_script_module(NULL, fixture("model.pt2"), NULL), RUNTIME, "load_exported_model");
  FAILS(atb_load_exported_model(NULL, fixture("good.safetensors"), NULL), RUNTIME,
        "load_safetensors");
}

static void models(void) {
  atb_script_module module;
  atb_value result;
  atb_value pair[] = {atb_handle_value(FLOATS(1, 2)), atb_int_value(10)};
  atb_value extras[] = {atb_string_value("add"), atb_data_value(ATB_LIST, pair, 1)};
  OK(atb_load_script_module(&module, fixture("nested.pt"), NULL));
  OK(atb_script_module_run(
      &result, module,
      VALUES(atb_data_value(ATB_TUPLE, pair, 2), atb_data_value(ATB_DICT, extras, 2)), NULL));
  REQUIRE(result.tag == ATB_TUPLE && result.count == 3);
  if (result.tag == ATB_TUPLE)
    PRINTS(((const atb_value *)result.data)->handle, "tensor([13., 16.], requires_grad=true)");
  atb_value_free(&result);
  FAILS(atb_load_script_module(&module, fixture("truncated.pt"), NULL), RUNTIME, "truncated.pt");

  atb_exported_model model;
  OK(atb_load_exported_model(&model, fixture("model.pt2"), NULL));
  OK(atb_exported_model_run(NULL, model, ATB_TENSOR_LIST(ONES(1, 8))));
  FAILS(atb_exported_model_run(NULL, model, ATB_TENSOR_LIST(ONES(1, 3))), RUNTIME, "");
  FAILS(atb_load_exported_model(&model, fixture("truncated.pt2"), NULL), RUNTIME, "truncated.pt2");
}

void files(void) {
  safetensors();
  unusual_tensors();
  saving_over();
  other_kinds();
  models();
}
